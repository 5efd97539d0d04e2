//! What the program in a pseudo-terminal has used, as Linux reports it.

use std::fs;

use super::Pty;

impl Pty {
    /// The megabytes of memory that it holds now.
    pub fn memory(&self) -> f64 {
        self.megabytes("VmRSS:")
    }

    /// The most megabytes that it has held.
    pub fn peak_memory(&self) -> f64 {
        self.megabytes("VmHWM:")
    }

    /// The processor time of the thread that handles keys and draws, in seconds.
    pub fn drawing_time(&self) -> f64 {
        let statistics = fs::read_to_string(format!("/proc/{}/schedstat", self.id())).unwrap();
        statistics.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9
    }

    /// The processor time of all of its threads, past and present, in seconds.
    pub fn processor_time(&self) -> f64 {
        /// The kernel's clock ticks, as programs see them.
        const TICKS_A_SECOND: f64 = 100.0;
        let status = fs::read_to_string(format!("/proc/{}/stat", self.id())).unwrap();
        // After the program's name come eleven fields, and then its user and system times.
        let times = status.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
        times.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / TICKS_A_SECOND
    }

    fn megabytes(&self, field: &str) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.id())).unwrap();
        let value = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
        value.trim_end_matches("kB").trim().parse::<f64>().unwrap() * 1024.0 / 1e6
    }
}
