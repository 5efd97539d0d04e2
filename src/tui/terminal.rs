//! Taking the terminal, and giving it back whole however the program ends.

use std::io::{self, BufWriter, IsTerminal, Stdout, stdout};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, style::ResetColor};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;

/// Room for a whole frame, which then reaches the terminal in one write and does not tear.
const FRAME_BYTES: usize = 1 << 18;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

type Screen = ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>;

/// Whether standard output is a terminal that can move its cursor.
pub fn can_draw() -> bool {
    stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Whether the workbench has the terminal now, and has not lent it to an editor.
#[cfg(unix)]
pub fn is_taken() -> bool {
    IS_TAKEN.load(SeqCst)
}

/// Returns once the terminal has closed, which no signal need announce. On a system that cannot
/// tell, it returns false at once.
#[cfg(unix)]
pub fn wait_for_hangup() -> bool {
    use rustix::event::{PollFd, PollFlags, poll};
    let terminal = stdout();
    // A hang-up is reported though no event is asked for.
    let mut watched = [PollFd::new(&terminal, PollFlags::empty())];
    while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
    watched[0].revents().intersects(PollFlags::HUP | PollFlags::ERR)
}

/// The terminal in raw mode, until this is dropped or the main thread panics.
pub struct Terminal {
    /// Never dropped: that would show the cursor again, and panic if the terminal has closed.
    screen: ManuallyDrop<Screen>,
    mouse: bool,
}

impl Terminal {
    pub fn take(mouse: bool) -> io::Result<Self> {
        let (main, print) = (std::thread::current().id(), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            // A worker's panic is caught, and shown as a failed job.
            if std::thread::current().id() == main {
                restore();
                print(panic);
            }
        }));
        let screen = enter(mouse).inspect_err(|_| restore())?;
        Ok(Self { screen: ManuallyDrop::new(screen), mouse })
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.screen.draw(draw).map(drop)
    }

    /// Gives the terminal back while `guest` runs. The next frame is drawn in full.
    pub fn lend<T>(&mut self, guest: impl FnOnce() -> T) -> io::Result<T> {
        restore();
        let result = guest();
        // ratatui's own `clear` asks the terminal where its cursor is, and waits for the answer.
        *self.screen = enter(self.mouse)?;
        Ok(result)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn enter(mouse: bool) -> io::Result<Screen> {
    IS_TAKEN.store(true, SeqCst);
    terminal::enable_raw_mode()?;
    execute!(stdout(), EnterAlternateScreen, Clear(ClearType::All))?;
    // Old Windows consoles lack bracketed paste, and the workbench works without it.
    let _ = execute!(stdout(), EnableBracketedPaste);
    if mouse {
        execute!(stdout(), EnableMouseCapture)?;
    }
    Screen::new(CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, stdout())))
}

/// Undoes all that it can. A terminal that has closed needs nothing.
fn restore() {
    if IS_TAKEN.swap(false, SeqCst) {
        let _ = execute!(stdout(), DisableMouseCapture);
        let _ = execute!(stdout(), DisableBracketedPaste);
        let _ = execute!(stdout(), ResetColor, LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}
