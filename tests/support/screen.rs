//! The workbench in memory, with a clock that moves only when it is told to.

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Modifier;
use tacit::program::{Key, Workbench};
use unicode_width::UnicodeWidthStr;

use super::Home;

pub struct Screen {
    pub workbench: Workbench,
    area: Rect,
    now: Instant,
    /// Whether jobs are left to finish when they will, as they are for a quick typist.
    is_hurried: bool,
}

impl Screen {
    /// The workbench that a command line opens, at 80x24. Give files by their whole paths.
    pub fn open(home: &Home, arguments: &str) -> Self {
        Self::with_config(home, arguments, "")
    }

    /// The same, with these lines as the user's settings.
    pub fn with_config(home: &Home, arguments: &str, settings: &str) -> Self {
        let studies = home.path("studies");
        let config = home.write(".screen.toml", format!("studies = {studies:?}\n{settings}"));
        let words = ["tacit".into()].into_iter().chain(super::words(arguments));
        let words = words.chain(["--config".into(), config]);
        let mut workbench =
            tacit::program::run(words, true).unwrap().expect("it opens the workbench");
        workbench.folder = home.folder().to_owned();
        let (area, now) = (Rect::new(0, 0, 80, 24), Instant::now());
        let mut screen = Self { workbench, area, now, is_hurried: false };
        screen.wait(0).text();
        screen
    }

    /// The same screen, which no longer waits for jobs between events.
    pub fn hurried(self) -> Self {
        Self { is_hurried: true, ..self }
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.area = Rect::new(0, 0, width, height);
        self.buffer();
        self
    }

    /// Presses keys, named as in `config.toml` with spaces between, and lets jobs finish after each.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.split_whitespace() {
            self.send(Event::Key(key.parse::<Key>().unwrap().into()));
        }
        self
    }

    /// Moves down a dialog's list to the row that has these words, and takes it.
    #[track_caller]
    pub fn choose(&mut self, words: &str) -> &mut Self {
        for _ in 0..50 {
            let buffer = self.buffer();
            let is_marked =
                |cell: &&ratatui::buffer::Cell| cell.modifier.contains(Modifier::REVERSED);
            let marked: String =
                buffer.content.iter().filter(is_marked).map(|it| it.symbol()).collect();
            if marked.contains(words) {
                return self.press("enter");
            }
            self.press("down");
        }
        panic!("\"{words}\" cannot be chosen:\n{}", self.text());
    }

    /// Pastes text into whatever is being typed in.
    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.send(Event::Paste(text.into()))
    }

    /// Clicks on the first place where `words` show.
    #[track_caller]
    pub fn click_on(&mut self, words: &str) -> &mut Self {
        let text = self.text();
        let place = |(row, line): (usize, &str)| Some((line[..line.find(words)?].width(), row));
        let (column, row) = text.lines().enumerate().find_map(place).expect(&text);
        self.mouse(MouseEventKind::Down(MouseButton::Left), column as u16, row as u16)
    }

    pub fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
    }

    pub fn send(&mut self, event: Event) -> &mut Self {
        self.workbench.input(event);
        self.wait(0)
    }

    /// Moves the clock on, a tenth of a second at a time, and lets jobs finish after each.
    pub fn wait(&mut self, milliseconds: u64) -> &mut Self {
        let end = self.now + Duration::from_millis(milliseconds);
        loop {
            self.now = end.min(self.now + Duration::from_millis(100));
            match self.is_hurried {
                true => drop(self.workbench.tick(self.now)),
                false => self.workbench.settle(self.now),
            }
            if self.now == end {
                return self;
            }
        }
    }

    pub fn buffer(&mut self) -> Buffer {
        let mut buffer = Buffer::empty(self.area);
        self.workbench.draw(&mut buffer);
        buffer
    }

    /// What is on the screen.
    pub fn text(&mut self) -> String {
        let buffer = self.buffer();
        let line = |cells: &[ratatui::buffer::Cell]| {
            let (mut line, mut column) = (String::new(), 0);
            while let Some(cell) = cells.get(column) {
                line += cell.symbol();
                column += cell.symbol().width().max(1);
            }
            format!("{}\n", line.trim_end())
        };
        buffer.content.chunks(self.area.width.max(1).into()).map(line).collect()
    }

    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        let text = self.text();
        assert!(text.contains(words), "\"{words}\" is not on the screen:\n{text}");
        self
    }

    /// For a hurried screen. Only a test that is about to fail waits for long.
    #[track_caller]
    pub fn wait_for(&mut self, words: &str) -> &mut Self {
        let deadline = Instant::now() + super::PATIENCE;
        while !self.wait(0).text().contains(words) && Instant::now() < deadline {}
        self.shows(words)
    }

    #[track_caller]
    pub fn hides(&mut self, words: &str) -> &mut Self {
        let text = self.text();
        assert!(!text.contains(words), "\"{words}\" is on the screen:\n{text}");
        self
    }

    /// Draws at sizes from 1x1 up, and goes back to the size that it had.
    pub fn draws_at_any_size(&mut self) -> &mut Self {
        let Rect { width, height, .. } = self.area;
        for across in [1, 2, 3, 4, 5, 7, 10, 14, 21, 33, 50, 79, 121, 300] {
            for down in [1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 15, 30] {
                self.resize(across, down);
            }
        }
        self.resize(width, height)
    }
}
