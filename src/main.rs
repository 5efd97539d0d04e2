//! The `tacit` command.

fn main() -> std::process::ExitCode {
    tacit::program::main()
}
