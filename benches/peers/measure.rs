//! Processor time, and the table that it is printed in.

use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use tacit::program::text;

/// The variables that hold Tacit and the peers' libraries to one thread.
pub const ONE_THREAD: [(&str, &str); 4] = [
    ("RAYON_NUM_THREADS", "1"),
    ("OMP_NUM_THREADS", "1"),
    ("OPENBLAS_NUM_THREADS", "1"),
    ("NUMBA_NUM_THREADS", "1"),
];

/// The least processor time of `runs` calls, in seconds. Programs that it waits for count too.
pub fn seconds<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let before = used();
        std::hint::black_box(work());
        used() - before
    };
    (0..runs).map(once).fold(f64::INFINITY, f64::min)
}

fn used() -> f64 {
    let usages =
        [UsageWho::RUSAGE_SELF, UsageWho::RUSAGE_CHILDREN].map(|it| getrusage(it).unwrap());
    let times = usages.iter().map(|usage| usage.user_time() + usage.system_time());
    times.map(|time| time.num_microseconds() as f64 / 1e6).sum()
}

/// Runs a program on one thread, and returns what it printed.
pub fn output(command: &mut Command) -> String {
    let output = command.envs(ONE_THREAD).output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Runs a script in `python/`, which prints the processor time of its work, without its imports.
pub fn python(script: &str, arguments: &[&str]) -> f64 {
    let script = format!("{}/benches/peers/python/{script}", env!("CARGO_MANIFEST_DIR"));
    let printed = output(Command::new("python3").arg(script).args(arguments));
    printed.lines().next_back().unwrap().parse().unwrap()
}

pub fn header() {
    println!("| Work | Tacit | Peer | Peer's time | Ratio |\n|---|---|---|---|---|");
}

/// Prints one comparison. Both times are in seconds.
pub fn row(work: &str, tacit: f64, peer: &str, peers_time: f64) {
    let ratio = text::brief(peers_time / tacit);
    println!("| {work} | {} | {peer} | {} | {ratio}x |", time(tacit), time(peers_time));
}

pub fn time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|unit| seconds >= unit.0).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", text::brief(seconds / size))
}
