//! Keys and the mouse become actions, for a dialog, a field, the bench or the shell, in that order.

use anyhow::Result;
use crossterm::event::{Event as Input, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::dialog::{Dialog, Picker, Then};
use super::draw::Target;
use super::{Errand, Focus, Workbench};
use super::{help, settings};
use crate::config::{Action, Key};
use crate::data::ReadOptions;
use crate::tui::context::Destination;
use crate::tui::pane::Content;
use crate::tui::{Click, Field, Hint, Tab, open};

/// Rows to a notch of the wheel.
const WHEEL: isize = 3;

impl Workbench {
    /// Takes a key, a paste or a use of the mouse.
    pub fn input(&mut self, input: Input) {
        // Keys that were typed ahead of a bench are for it. Those that leave it need not wait.
        let leaves = matches!(&input, Input::Key(event) if Key::from(*event).text().is_none()
            && matches!(self.config.keys.action((*event).into()),
                Some(Action::Quit | Action::NextBench | Action::PreviousBench)));
        if !self.held.is_empty() || self.is_opening() && !leaves {
            self.held.push_back(input);
        } else {
            self.handle(input);
            self.attempt(Self::load);
        }
    }

    pub(super) fn handle(&mut self, input: Input) {
        self.attempt(|shell| match input {
            Input::Key(event) if event.kind != KeyEventKind::Release => shell.press(event.into()),
            Input::Paste(text) => shell.type_in(|field| field.paste(&text)),
            Input::Mouse(event) if shell.dialogs.is_empty() => shell.mouse(event),
            _ => Ok(()),
        });
    }

    /// The field that typing goes to.
    pub(super) fn field(&self) -> Option<&Field> {
        match self.dialogs.last() {
            Some(dialog) => dialog.field(),
            None => self.bench()?.field(),
        }
    }

    /// The keys that work now, the most useful first.
    pub(super) fn hints(&self) -> Vec<Hint> {
        use Action::*;
        let focus = self.slot().focus;
        let mut hints =
            Vec::from_iter(self.opening.is_running().then_some(Hint::new(&[Back], "cancel")));
        if focus.is_zoomed {
            hints.extend(self.zoom_keys().map(|keys| Hint::new(keys, "move")));
            hints.push(Hint::new(&[Zoom], "unzoom"));
        }
        if let Some(bench) = self.bench() {
            let is_taken =
                |hint: &Hint| hints.iter().any(|it| it.actions.contains(&hint.actions[0]));
            let own: Vec<_> = bench.keys().into_iter().filter(|hint| !is_taken(hint)).collect();
            // The other views are easily missed, so their key comes early enough to fit.
            let early = hints.len() + own.len().min(2);
            hints.extend(own);
            let has_views = bench.status(&self.config).views.len() > 1;
            hints.splice(early..early, has_views.then_some(Hint::new(&[NextView], "view")));
            hints.extend(
                (!bench.settings(&self.config).is_empty())
                    .then_some(Hint::new(&[Settings], "settings")),
            );
            hints.extend((!focus.is_zoomed).then_some(Hint::new(&[Zoom], "zoom")));
        }
        hints.extend([
            Hint::new(&[NextBench], "bench"),
            Hint::new(&[Open], "open"),
            Hint::new(&[Export], "export"),
            Hint::new(&[NextPane], "focus"),
            Hint::new(&[Quit], "quit"),
        ]);
        hints
    }

    /// The keys that a zoomed pane takes from the bench, to move its cursor or to scroll.
    fn zoom_keys(&self) -> Option<&'static [Action]> {
        let (area, pane) = self.focused_pane().filter(|_| self.slot().focus.is_zoomed)?;
        pane.can_move(pane.inner(area)).then_some(match pane.content {
            Content::Figure(_) => &[Action::Left, Action::Right, Action::Up, Action::Down],
            _ => &[Action::Up, Action::Down],
        })
    }

    fn press(&mut self, key: Key) -> Result<()> {
        self.message = None;
        let action = self.config.keys.action(key);
        let is_always_heard = matches!(action, Some(Action::Quit | Action::Suspend));
        if self.field().is_some_and(|field| field.takes(key))
            && (key.text().is_some() || !is_always_heard)
        {
            return self.type_in(|field| field.press(key));
        }
        let closes_dialog = key.text().is_some()
            && self.dialogs.last().is_some_and(|dialog| !matches!(dialog, Dialog::Menu(_)));
        match action {
            Some(action) if is_always_heard && !closes_dialog => self.act(action),
            _ if !self.dialogs.is_empty() => {
                let depth = self.dialogs.len() - 1;
                let stays = self.dialogs.remove(depth).press(key, action, self)?;
                let depth = depth.min(self.dialogs.len());
                self.dialogs.splice(depth..depth, stays);
                Ok(())
            }
            Some(action) => self.route(action),
            None => Ok(()),
        }
    }

    fn type_in(&mut self, edit: impl FnOnce(&mut Field)) -> Result<()> {
        let Some(mut field) = self.field().cloned() else { return Ok(()) };
        edit(&mut field);
        match self.dialogs.last_mut() {
            Some(dialog) => dialog.typed(field),
            None => return self.with_bench(|bench, cx| bench.typed(field, cx)),
        }
        Ok(())
    }

    /// Gives an action to the bench if it has a use for it now, and otherwise to the shell.
    fn route(&mut self, action: Action) -> Result<()> {
        let is_shells = match action {
            Action::Back => self.slot().focus.is_zoomed || self.opening.is_running(),
            _ => self.zoom_keys().is_some_and(|keys| keys.contains(&action)),
        };
        let keys = self.bench().map_or_else(Vec::new, |bench| bench.keys());
        if !is_shells && keys.iter().any(|hint| hint.actions.contains(&action)) {
            self.with_bench(|bench, cx| bench.act(action, cx))
        } else {
            self.act(action)
        }
    }

    fn act(&mut self, action: Action) -> Result<()> {
        let turn = |at: usize, count: usize| {
            let is_back = matches!(
                action,
                Action::PreviousBench | Action::PreviousView | Action::PreviousPane
            );
            (at + if is_back { count.max(1) - 1 } else { 1 }) % count.max(1)
        };
        let page = self.area.height as isize / 2;
        match action {
            Action::Quit => self.quit(),
            Action::Suspend => self.errands.push_back(Errand::Suspend),
            Action::Help => self.show(Dialog::Help(0)),
            Action::NextBench | Action::PreviousBench => {
                self.go_to(Tab::ALL[turn(self.tab as usize, Tab::ALL.len())]);
            }
            Action::NextView | Action::PreviousView => {
                return self.with_bench(|bench, cx| match bench.status(&cx.config) {
                    status if status.views.len() > 1 => {
                        bench.show(turn(status.view, status.views.len()), cx)
                    }
                    _ => Ok(()),
                });
            }
            Action::NextPane | Action::PreviousPane => {
                let pane = turn(self.slot().focus.pane, self.all_panes().len());
                self.focus_on(pane);
            }
            Action::Zoom | Action::Back => {
                let focus = &mut self.slot_mut().focus;
                if action == Action::Back && !focus.is_zoomed {
                    focus.pane = 0;
                }
                focus.is_zoomed = action == Action::Zoom && !focus.is_zoomed;
                focus.viewport = Default::default();
                if focus.is_zoomed {
                    self.nudge(0, 0);
                } else if action == Action::Back {
                    self.opening.cancel();
                }
            }
            Action::Settings
                if self.bench().is_some_and(|bench| !bench.settings(&self.config).is_empty()) =>
            {
                self.show(Dialog::Settings(0));
            }
            Action::Open => {
                let then: Then<std::path::PathBuf> = Box::new(|shell, path| {
                    let (reading, tab) = (ReadOptions::default(), shell.tab);
                    shell.open(Destination::File { path, reading, tab }.into());
                    Ok(())
                });
                self.show(Dialog::Picker(Picker::new("Open", &open::BUILT_IN, then)));
            }
            Action::Export => self.offer_exports(),
            Action::Left | Action::CursorLeft => self.nudge(-1, 0),
            Action::Right | Action::CursorRight => self.nudge(1, 0),
            Action::Up | Action::CursorUp => self.nudge(0, -1),
            Action::Down | Action::CursorDown => self.nudge(0, 1),
            Action::PageUp => self.nudge(0, -page),
            Action::PageDown => self.nudge(0, page),
            _ => {}
        }
        Ok(())
    }

    fn go_to(&mut self, tab: Tab) {
        (self.tab, self.cover) = (tab, None);
    }

    fn focus_on(&mut self, pane: usize) {
        let focus = &mut self.slot_mut().focus;
        if focus.pane != pane {
            *focus = Focus { pane, viewport: Default::default(), ..*focus };
        }
    }

    fn nudge(&mut self, across: isize, down: isize) {
        let mut viewport = self.slot().focus.viewport;
        if let Some((area, pane)) = self.focused_pane() {
            pane.nudge(pane.inner(area), &mut viewport, (across, down));
        }
        self.slot_mut().focus.viewport = viewport;
    }

    fn mouse(&mut self, event: MouseEvent) -> Result<()> {
        let at = Position::new(event.column, event.row);
        let is_drag = event.kind == MouseEventKind::Drag(MouseButton::Left);
        let is_press = event.kind == MouseEventKind::Down(MouseButton::Left);
        let wheel = match event.kind {
            MouseEventKind::ScrollUp => Some((Action::Up, -WHEEL)),
            MouseEventKind::ScrollDown => Some((Action::Down, WHEEL)),
            _ if is_press || is_drag => None,
            _ => return Ok(()),
        };
        match self.target(at) {
            Some(Target::Tab(tab)) if is_press => self.go_to(tab),
            Some(Target::View(view)) if is_press => {
                return self.with_bench(|it, cx| it.show(view, cx));
            }
            Some(Target::Pane(index)) => {
                self.focus_on(index);
                let mut viewport = self.slot().focus.viewport;
                let Some((area, pane)) = self.focused_pane() else { return Ok(()) };
                let (area, is_list) =
                    (pane.inner(area), matches!(pane.content, Content::Sheet(_, Some(_))));
                let row =
                    at.y.checked_sub(area.y + 1)
                        .filter(|_| matches!(pane.content, Content::Sheet(..)));
                let row = row.and_then(|row| pane.shown(area, &viewport).nth(row.into()));
                if let Some((_, rows)) = wheel {
                    pane.wheel(area, &mut viewport, rows);
                }
                drop(pane);
                match wheel {
                    Some((action, _)) if is_list => return self.route(action),
                    Some(_) => self.slot_mut().focus.viewport = viewport,
                    None if area.contains(at) => {
                        let click = Click { pane: index, area, at, row, is_drag };
                        return self.with_bench(|bench, cx| bench.click(click, cx));
                    }
                    None => {}
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl Dialog {
    /// Takes a key that no field wanted. Returns the dialog, if it stays open.
    fn press(
        self,
        key: Key,
        action: Option<Action>,
        shell: &mut Workbench,
    ) -> Result<Option<Self>> {
        Ok(match self {
            _ if matches!(action, Some(Action::Back | Action::Quit)) => None,
            Self::Prompt(prompt) => prompt.act(action, shell).map(Self::Prompt),
            Self::Menu(menu) => menu.press(key, action, shell)?.map(Self::Menu),
            Self::Picker(picker) => picker.act(action, shell)?.map(Self::Picker),
            Self::Settings(row) => settings::act(row, action, shell).map(Self::Settings),
            Self::Help(scroll) => help::act(scroll, action, shell).map(Self::Help),
            Self::Error(_) => None,
        })
    }
}
