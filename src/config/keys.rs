//! Keys, their names, and the table that gives each its action.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use serde::Deserialize;

use super::{Action, Markers};

/// Keys that are not written as themselves: the name in a file, and the label on screen.
const NAMED: [(&str, &str, KeyCode); 15] = [
    ("space", "space", KeyCode::Char(' ')),
    ("enter", "enter", KeyCode::Enter),
    ("esc", "esc", KeyCode::Esc),
    ("tab", "tab", KeyCode::Tab),
    ("backspace", "backspace", KeyCode::Backspace),
    ("delete", "delete", KeyCode::Delete),
    ("insert", "insert", KeyCode::Insert),
    ("left", "←", KeyCode::Left),
    ("right", "→", KeyCode::Right),
    ("up", "↑", KeyCode::Up),
    ("down", "↓", KeyCode::Down),
    ("home", "home", KeyCode::Home),
    ("end", "end", KeyCode::End),
    ("page-up", "pgup", KeyCode::PageUp),
    ("page-down", "pgdn", KeyCode::PageDown),
];

const MODIFIERS: [(&str, KeyModifiers); 3] = [
    ("ctrl-", KeyModifiers::CONTROL),
    ("alt-", KeyModifiers::ALT),
    ("shift-", KeyModifiers::SHIFT),
];

/// A key with its modifiers, in the one form that every terminal's report of it is brought to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Key {
    code: KeyCode,
    modifiers: KeyModifiers,
}

impl Key {
    /// The character that the key types, if it types one.
    pub fn text(self) -> Option<char> {
        self.code.as_char().filter(|_| self.modifiers.is_empty())
    }

    /// Its label on screen. In ASCII an arrow is spelled out, since `<` and `>` are other keys.
    pub fn label(self, markers: Markers) -> String {
        let label = self.to_string();
        let named = NAMED.iter().find(|key| key.2 == self.code && !key.1.is_ascii());
        named
            .filter(|_| markers == Markers::Ascii)
            .map_or(label.clone(), |key| label.replace(key.1, key.0))
    }
}

impl From<KeyEvent> for Key {
    fn from(KeyEvent { code, modifiers, .. }: KeyEvent) -> Self {
        let (code, modifiers) = match code {
            KeyCode::BackTab => (KeyCode::Tab, modifiers | KeyModifiers::SHIFT),
            // Windows reports AltGr, which types characters such as [ and @, as Ctrl with Alt.
            KeyCode::Char(_) if modifiers.contains(KeyModifiers::CONTROL | KeyModifiers::ALT) => {
                (code, KeyModifiers::NONE)
            }
            KeyCode::Char(c) if modifiers.contains(KeyModifiers::SHIFT) => {
                (KeyCode::Char(c.to_ascii_uppercase()), modifiers - KeyModifiers::SHIFT)
            }
            _ => (code, modifiers),
        };
        Self { code, modifiers }
    }
}

impl From<Key> for KeyEvent {
    fn from(key: Key) -> Self {
        Self::new(key.code, key.modifiers)
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let (mut rest, mut modifiers) = (name, KeyModifiers::NONE);
        while let Some((prefix, modifier)) = MODIFIERS
            .into_iter()
            .find(|(prefix, _)| rest.to_ascii_lowercase().replace('+', "-").starts_with(prefix))
        {
            rest = &rest[prefix.len()..];
            modifiers |= modifier;
        }
        let is_chord = modifiers.contains(KeyModifiers::CONTROL);
        let character = rest.parse().ok().map(|c: char| match is_chord {
            true => KeyCode::Char(c.to_ascii_lowercase()),
            false => KeyCode::Char(c),
        });
        let named = NAMED.iter().find(|key| key.0.eq_ignore_ascii_case(rest)).map(|key| key.2);
        let function = rest.strip_prefix(['f', 'F']).and_then(|n| n.parse().ok()).map(KeyCode::F);
        match character.or(named).or(function) {
            Some(code) => Ok(KeyEvent::new(code, modifiers).into()),
            None => Err(format!(
                "\"{name}\" is not a key; write a character, or a name such as enter, f2 or ctrl-s"
            )),
        }
    }
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut held = MODIFIERS.iter().filter(|(_, modifier)| self.modifiers.contains(*modifier));
        held.try_for_each(|(prefix, _)| f.write_str(prefix))?;
        match NAMED.iter().find(|key| key.2 == self.code) {
            Some((_, label, _)) => f.write_str(label),
            None => write!(f, "{}", self.code),
        }
    }
}

/// The keys of each action. No key has two.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "BTreeMap<Action, Vec<Key>>")]
pub struct Keys(BTreeMap<Action, Vec<Key>>);

impl Keys {
    /// What a key does.
    pub fn action(&self, key: Key) -> Option<Action> {
        self.0.iter().find(|(_, keys)| keys.contains(&key)).map(|(&action, _)| action)
    }

    /// An action's keys, the usual one first.
    pub fn of(&self, action: Action) -> &[Key] {
        self.0.get(&action).map_or(&[], Vec::as_slice)
    }

    /// The label of an action's usual key, for a sentence that names it.
    pub fn label(&self, action: Action) -> String {
        self.of(action).first().map_or_else(|| format!("({action})"), Key::to_string)
    }
}

impl TryFrom<BTreeMap<Action, Vec<Key>>> for Keys {
    type Error = String;

    fn try_from(table: BTreeMap<Action, Vec<Key>>) -> Result<Self, String> {
        let keys = Self(table);
        for (&action, own) in &keys.0 {
            for &key in own {
                if let Some(other) = keys.action(key).filter(|&other| other != action) {
                    return Err(format!(
                        "{key} is the key of both {other} and {action}; give one of them another"
                    ));
                }
            }
        }
        Ok(keys)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_the_same_however_it_is_reported_or_written() {
        use KeyModifiers as Held;
        for (code, held, name) in [
            (KeyCode::BackTab, Held::NONE, "shift-tab"),
            (KeyCode::Char('V'), Held::SHIFT, "V"),
            (KeyCode::Char('V'), Held::NONE, "shift-v"),
            (KeyCode::Char('['), Held::CONTROL | Held::ALT, "["),
            (KeyCode::Char('c'), Held::CONTROL, "Ctrl+C"),
            (KeyCode::F(2), Held::NONE, "f2"),
        ] {
            assert_eq!(Ok(Key::from(KeyEvent::new(code, held))), name.parse(), "{name}");
        }
    }
}
