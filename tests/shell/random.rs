//! Seeded streams of keys, pastes, clicks and resizes: 100,000 events, and no panic or hang.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Instant;

use crossterm::event::{Event, KeyCode, KeyEvent, MouseButton, MouseEventKind};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tacit::program::{Action, Config, Key};

use crate::support::{Home, PATIENCE, Screen};

const STREAMS: u64 = 10;
const EVENTS: usize = 2_500;
/// With no slash to type, no file name can lead out of the home folder.
const SETTINGS: &str = "[keys]\nsearch = [\"ctrl-f\"]\nquit = []";
const TYPED: [char; 16] =
    ['0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '.', ',', 'y', 'n', 'é', '界'];
const PASTED: [&str; 8] =
    ["50", "-1", "1e999", "hanoi:3", "weather", "\x1b[2J\x07", "e\u{301}👩‍🔬\n=1+1", ""];
const MOUSE: [MouseEventKind; 4] = [
    MouseEventKind::Down(MouseButton::Left),
    MouseEventKind::Drag(MouseButton::Left),
    MouseEventKind::ScrollUp,
    MouseEventKind::ScrollDown,
];

/// The workbench turns a worker's panic into a message, so this listens for it.
fn has_a_worker_panicked() -> bool {
    static LISTENING: Once = Once::new();
    static HEARD: AtomicBool = AtomicBool::new(false);
    LISTENING.call_once(|| {
        let print = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            HEARD.fetch_or(std::thread::current().name().is_none(), SeqCst);
            print(panic);
        }));
    });
    HEARD.load(SeqCst)
}

fn one_event(screen: &mut Screen, keys: &[KeyEvent], random: &mut Xoshiro256PlusPlus) {
    let key = |code| Event::Key(KeyEvent::from(code));
    match random.random_range(0..100) {
        0..55 => screen.send(Event::Key(*keys.choose(random).unwrap())),
        55..70 => screen.send(key(KeyCode::Char(*TYPED.choose(random).unwrap()))),
        70..82 => {
            // The file picker must not wander up out of the home folder either.
            let has_left = screen.press("enter").text().matches("../").count() > 1;
            screen.press(if has_left { "esc" } else { "" })
        }
        82..88 => screen.press("esc"),
        88..90 => screen.press("backspace"),
        90..92 => screen.paste(PASTED.choose(random).unwrap()),
        92..97 => {
            let (column, row) = (random.random_range(0..90), random.random_range(1..30));
            screen.mouse(*MOUSE.choose(random).unwrap(), column, row)
        }
        97 => screen.resize(random.random_range(1..170), random.random_range(1..50)),
        _ => screen.resize(80, 24).wait(100),
    };
}

/// Each stream starts on this command line. Most of its events stay in that bench.
fn batter(arguments: &str) {
    let bindings = Config::defaults().unwrap().keys;
    let stays = |action: &&Action| !matches!(action, Action::NextBench | Action::PreviousBench);
    let keys = Action::ALL.iter().filter(stays).map(|&action| bindings.of(action)[0].into());
    let keys: Vec<KeyEvent> = keys.filter(|key: &KeyEvent| !key.code.is_char('/')).collect();
    let keys = [keys, vec!["ctrl-f".parse::<Key>().unwrap().into()]].concat();
    for seed in 0..STREAMS {
        let (home, mut random) = (Home::new(), Xoshiro256PlusPlus::seed_from_u64(seed));
        home.write("weather.csv", crate::weather(60));
        assert!(!has_a_worker_panicked(), "in {arguments}, before stream {seed}");
        let mut screen = Screen::with_config(&home, arguments, SETTINGS).hurried();
        for event in 1..=EVENTS {
            one_event(&mut screen, &keys, &mut random);
            if event % 500 == 0 {
                screen.press(["tab", "shift-tab"][event / 500 % 2]);
            }
        }
        // Keys wait while a file opens, and in an edited form esc asks whether to discard it.
        let deadline = Instant::now() + PATIENCE;
        screen.resize(80, 24);
        while !screen.press("f1").text().contains("Keys") && Instant::now() < deadline {
            while screen.wait(100).text().contains("Opening…") && Instant::now() < deadline {}
            match screen.text() {
                text if text.contains("Keys") => break,
                text if text.contains("Discard the changes") => screen.press("y"),
                _ => screen.press("esc"),
            };
        }
        screen.shows("Keys");
    }
    assert!(!has_a_worker_panicked(), "in {arguments}");
}

#[test]
fn train_survives() {
    batter("example:flares");
}

#[test]
fn rate_survives() {
    batter("example:proposals");
}

#[test]
fn forecast_survives() {
    batter("example:ridership");
}

#[test]
fn solve_survives() {
    batter("example:maze");
}
