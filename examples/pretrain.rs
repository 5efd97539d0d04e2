//! Makes `assets/gate.bin`, the default forecaster's weights, from synthetic series alone:
//!
//! ```sh
//! cargo run --release --example pretrain
//! ```
//!
//! Two arguments, a file and a number of rounds, make other weights for an experiment.

const SEED: u64 = 1;
const ROUNDS: u64 = 1500;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let file =
        arguments.next().unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/gate.bin").into());
    let rounds = arguments.next().map_or(Ok(ROUNDS), |rounds| rounds.parse())?;
    let report = |round, loss| eprint!("\rRound {round} of {rounds}: loss {loss:.3}");
    std::fs::write(&file, tacit::forecast::pretrain(SEED, rounds, report))?;
    eprintln!("\nWrote {file}");
    Ok(())
}
