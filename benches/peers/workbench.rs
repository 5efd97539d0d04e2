//! The workbench against its own limits: the real binary in a pseudo-terminal at 160x48.
//!
//! A wait is timed by the clock, as a user feels it, and includes reading the frame. Beside it
//! stands processor time, which a busy machine changes far less.

use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use vt100::Screen;

use crate::measure::{self, time};
use crate::support::{Home, Pty, data};

const SIZE: (u16, u16) = (160, 48);
/// In the order of their tabs.
const EXAMPLES: [&str; 4] =
    ["example:flares", "example:proposals", "example:ridership", "example:maze"];
const STARTS: usize = 11;
/// Enough for five to lie past the 99th percentile.
const KEYS: usize = 500;
/// Keys come at random within this many milliseconds, so that they meet every part of a frame.
const LONGEST_GAP: u64 = 40;
const FLAT_OUT: &str = "[train]\npace = 0";
/// A few seconds of training, after which the history and the checkpoints are full.
const EPOCHS: usize = 100_000;
/// The Fit view, training for longer than the keys take.
const REGIONS: &str = "train example:spiral --epochs 10000000 --config flat-out.toml";
/// The Live view, likewise. With no arguments it would pause once the curve has a shape.
const LIVE: &str = "train example:flares --method paper --epochs 10000000 --config flat-out.toml";
const F1: &str = "\x1bOP";
const ESCAPE: &str = "\x1b";
const REST: Duration = Duration::from_secs(2);

pub fn run() {
    let home = Home::new();
    home.write("flat-out.toml", FLAT_OUT);
    println!("\n| Workbench at 160x48 | Measured | Limit | Processor time |\n|---|---|---|---|");
    first_frames(&home);
    at_rest(&home);
    key_to_frame(&home);
    training(&home);
}

fn row(what: &str, measured: String, limit: &str, processor: String) {
    println!("| {what} | {measured} | {limit} | {processor} |");
}

/// Starts the program, and waits for the first frame that shows a bench.
fn open(home: &Home, arguments: &str) -> Pty {
    let mut pty = Pty::with(home, arguments, SIZE, &[]);
    pty.wait_until("a bench", shows_a_bench);
    pty
}

fn shows_a_bench(screen: &Screen) -> bool {
    let text = screen.contents();
    text.contains(['┛', '╯']) && !text.contains("Opening…")
}

fn first_frames(home: &Home) {
    for (name, arguments) in [("no input", "")].into_iter().chain(EXAMPLES.map(|it| (it, it))) {
        let once = |_| {
            let start = Instant::now();
            let pty = open(home, arguments);
            (start.elapsed().as_secs_f64(), pty.drawing_time())
        };
        let (waits, work): (Vec<_>, Vec<_>) = (0..STARTS).map(once).unzip();
        let work = format!("{} on the screen's thread", time(percentile(work, 50)));
        row(&format!("First frame, {name}: median"), time(percentile(waits, 50)), "50 ms", work);
    }
}

/// Visits each bench in one run, and leaves it paused.
fn at_rest(home: &Home) {
    let (mut pty, mut used) = (open(home, ""), 0.0);
    for example in EXAMPLES {
        // The bench has this long to do whatever it does by itself.
        sleep(REST);
        // Once the help has come and gone, every frame before it has been read.
        pty.send(F1).wait_for("Keys").send(ESCAPE).wait_until(example, |screen| {
            shows_a_bench(screen) && !screen.contents().contains("Keys")
        });
        if state(pty.terminal.screen()).contains('▶') {
            pty.send(" ").wait_until("a pause", |screen| !state(screen).contains('▶'));
        }
        used += resting(&pty);
        pty.send("\t");
    }
    let share = format!("{:.2}%", 100.0 * used / (REST.as_secs_f64() * EXAMPLES.len() as f64));
    row("Processor use, with each bench paused in turn", share, "none", time(used));
    let peak = format!("{:.1} MB", pty.peak_memory());
    row("Peak memory, with all four examples open", peak, "40 MB", String::new());

    let mut pty = open(home, REGIONS);
    pty.wait_for("Hidden units").send(" ").wait_for("paused");
    let used = resting(&pty);
    let share = format!("{:.2}%", 100.0 * used / REST.as_secs_f64());
    row("Processor use, with decision regions paused", share, "none", time(used));
}

/// The processor time that the program takes while it is left alone.
fn resting(pty: &Pty) -> f64 {
    sleep(REST / 4);
    let before = pty.processor_time();
    sleep(REST);
    pty.processor_time() - before
}

fn key_to_frame(home: &Home) {
    let sweep = "sweep example:flares --method paper --seeds 128 --epochs 100000";
    // The scenario's longest problem, which plays for longer than the keys take.
    let maze = format!("solve {} --from 373,48 --to 235,236", data("maps/maze512-32-9.map"));
    for (work, arguments, signs) in [
        ("training flat out", LIVE, "▶ flat out"),
        ("with decision regions live", REGIONS, "▶ flat out"),
        ("during a sweep", sweep, "%"),
        ("in the 512x512 maze", &maze, "▶"),
    ] {
        let mut pty = open(home, arguments);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let once = |_| {
            sleep(Duration::from_millis(rng.random_range(0..LONGEST_GAP)));
            let (before, start, used) =
                (focus(pty.terminal.screen()), Instant::now(), pty.drawing_time());
            // Moving the focus has the whole screen drawn again, and leaves the work running.
            pty.send("f").wait_until("a new focus", |screen| {
                focus(screen).is_some_and(|corner| Some(corner) != before)
            });
            (start.elapsed().as_secs_f64(), pty.drawing_time() - used)
        };
        let (waits, used): (Vec<_>, Vec<_>) = (0..KEYS).map(once).unzip();
        assert!(state(pty.terminal.screen()).contains(signs), "it had ended:\n{}", pty.text());
        let what = format!("Key to frame, {work}: 99th percentile");
        let used = format!("{} on the screen's thread", time(percentile(used, 99)));
        row(&what, time(percentile(waits, 99)), "16 ms", used);
    }
}

fn training(home: &Home) {
    let mut command =
        home.command(&format!("train example:flares --method paper --epochs {EPOCHS}"));
    let start = Instant::now();
    let headless_work = measure::seconds(1, || measure::output(&mut command));
    let headless_wait = start.elapsed().as_secs_f64();

    let start = Instant::now();
    let mut pty = open(home, LIVE);
    let lead = train_to(&mut pty, EPOCHS) as f64 / EPOCHS as f64;
    let share =
        |headless: f64, on_screen: f64| format!("{:.0}%", 100.0 * lead * headless / on_screen);
    let by_clock = share(headless_wait, start.elapsed().as_secs_f64());
    let by_work = format!("{} of its epochs a second", share(headless_work, pty.processor_time()));
    row("Flat-out training, as a share of headless speed", by_clock, "90% or more", by_work);

    let before = pty.memory();
    train_to(&mut pty, EPOCHS + 1_000_000);
    let growth = format!("{before:.1} MB to {:.1} MB", pty.memory());
    row("Memory, over a million more epochs", growth, "no growth", String::new());
}

/// Waits for an epoch, and gives the one that is showing by then.
fn train_to(pty: &mut Pty, last: usize) -> usize {
    /// No one wait may try the terminal's patience.
    const STRIDE: usize = 20_000;
    let mut shown = 0;
    while shown < last {
        let next = last.min(shown + STRIDE);
        pty.wait_until("a later epoch", |screen| epoch(screen).is_some_and(|it| it >= next));
        shown = epoch(pty.terminal.screen()).unwrap();
    }
    shown
}

/// The bottom right corner of the pane that has the focus, which is among the last to be drawn.
fn focus(screen: &Screen) -> Option<(u16, u16)> {
    let mut cells = (0..SIZE.1).flat_map(|row| (0..SIZE.0).map(move |column| (row, column)));
    cells.find(|&(row, column)| screen.cell(row, column).is_some_and(|it| it.contents() == "┛"))
}

/// The line that says what the bench is doing.
fn state(screen: &Screen) -> String {
    screen.rows(0, SIZE.0).nth(1).unwrap()
}

fn epoch(screen: &Screen) -> Option<usize> {
    state(screen).split_once("epoch ")?.1.split(' ').next()?.replace(',', "").parse().ok()
}

fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    let rank = (values.len() * percent).div_ceil(100) - 1;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}
