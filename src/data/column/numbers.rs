//! A column's cells as numbers: its decimal mark, its unit and its missing values.

use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

use super::{Column, Kind, Unit};
use crate::data::missing::{is_nines, sentinels};
use crate::data::number::{BOUNDS, Quantity, symbol};
use crate::data::table::Dialect;
use crate::data::{DecimalMark, ReadOptions, parse_number};
use crate::{Error, Finding, Setting};

/// A column's numbers, with NaN for gaps and for the cells that are no numbers.
pub(in crate::data) struct Numbers {
    pub values: Vec<f64>,
    /// The rows that are no numbers, in ascending order.
    pub faulty: Vec<usize>,
    /// The rows that give only a limit, such as `<0.4`.
    censored: Vec<usize>,
}

impl Column<'_> {
    /// The cells as numbers, with NaN for gaps. The error lists the cells that are neither.
    pub fn numbers(self) -> Result<Vec<f64>, Error> {
        self.checked(self.read_numbers(None)?)
    }

    /// The cells as numbers for a model that was trained on numbers in `range`, which settles what
    /// a few rows cannot: whether `1.400` is 1400, and whether a workbook's 40% is 0.4.
    pub(crate) fn numbers_for(
        self,
        range: RangeInclusive<f64>,
        notices: &mut Vec<Finding>,
    ) -> Result<Vec<f64>, Error> {
        let (low, high) = (*range.start(), *range.end());
        if low == high {
            return self.numbers();
        }
        let mut values = self.checked(self.read_numbers(Some(&range))?)?;
        let inside =
            |scale: f64| values.iter().filter(|&&it| range.contains(&(it / scale))).count();
        if self.table.dialect == Dialect::Cells
            && self.sample().all(|cell| cell.ends_with('%'))
            && values.iter().any(|&value| value > 10.0 * high)
            && inside(100.0) > inside(1.0)
        {
            values.iter_mut().for_each(|value| *value /= 100.0);
            let name = self.name();
            notices.push(
                format!("Read the percentages of \"{name}\" as fractions, as in training.").into(),
            );
        }
        let is_remote = |value: f64| value < 0.0 && is_nines(value) && low - value > high - low;
        if let Some(value) = values.iter().find(|&&value| is_remote(value)) {
            let notice = format!(
                "Took {value} in \"{}\" for a number, far below any in training.",
                self.name()
            );
            notices.push(Finding::new(notice).offering(Setting::Missing, value, "if it is a gap"));
        }
        Ok(values)
    }

    /// What marks a gap among this column's numbers, besides the usual markers: those that the
    /// user declared, and sentinels such as -9999. They are for [`Column::with_markers`].
    pub(crate) fn markers(self, notices: &mut Vec<Finding>) -> Vec<String> {
        notices.extend(self.is_numeric().then(|| self.mixed_symbols()).flatten());
        // Most columns have neither a sentinel nor a limit, and need not be read for this.
        let is_notable = |cell: &str| {
            !cell.bytes().any(|byte| matches!(byte, b'1'..=b'8')) && cell.contains("99")
                || cell.starts_with(BOUNDS)
                || cell.ends_with('+')
        };
        if self.kind() != Kind::Number || !self.cells().any(is_notable) {
            return self.table.options.missing.clone();
        }
        let numbers = self.read_numbers(None);
        numbers.map(|numbers| self.markers_among(&numbers, notices)).unwrap_or_default()
    }

    /// The numbers with sentinels as gaps, for a reader that can go on past a typo.
    pub(in crate::data) fn measurements(
        self,
        notices: &mut Vec<Finding>,
    ) -> Result<Numbers, Error> {
        let mut numbers = self.read_numbers(None)?;
        notices.extend(self.mixed_symbols());
        for sentinel in
            self.markers_among(&numbers, notices).iter().filter_map(|it| parse_number(it))
        {
            numbers.values.iter_mut().filter(|it| **it == sentinel).for_each(|it| *it = f64::NAN);
        }
        Ok(numbers)
    }

    /// A notice of two currencies, or of percentages beside bare numbers. It is no fault, as a long
    /// table may hold a series in each.
    fn mixed_symbols(self) -> Option<Finding> {
        let is_bare = |cell: &&str| cell.parse::<f64>().is_ok();
        let marked = self.sample().filter(|cell| !is_bare(cell) && parse_number(cell).is_some());
        let (cell, usual) = marked.map(|cell| (cell, symbol(cell))).find(|it| !it.1.is_empty())?;
        let differs = |other: &&str| {
            let own = symbol(other);
            own != usual
                && (!own.is_empty() || usual == "%")
                && parse_number(other).is_some_and(|number| number != 0.0)
        };
        let (name, other) = (self.name(), self.sample().find(differs)?);
        Some(Finding::new(format!(
            "\"{name}\" has both \"{cell}\" and \"{other}\"; neither is converted to the other's unit."
        )))
    }

    fn markers_among(self, numbers: &Numbers, notices: &mut Vec<Finding>) -> Vec<String> {
        let cells = |count| if count == 1 { "1 cell".into() } else { format!("{count} cells") };
        let name = self.name();
        if let Some(&row) = numbers.censored.first() {
            let (cells, cell) = (cells(numbers.censored.len()), self.cell(row));
            let notice = format!(
                "Took the limit for the value in {cells} of \"{name}\", such as \"{cell}\"."
            );
            notices.push(notice.into());
        }
        let mut markers = self.table.options.missing.clone();
        if markers.iter().any(|marker| marker == ReadOptions::NO_SENTINELS) {
            return markers;
        }
        for sentinel in sentinels(&numbers.values) {
            let cells = cells(numbers.values.iter().filter(|&&value| value == sentinel).count());
            let notice =
                Finding::new(format!("Took {sentinel} for a gap in {cells} of \"{name}\"."));
            notices.push(notice.offering(
                Setting::Missing,
                ReadOptions::NO_SENTINELS,
                "if it is a value",
            ));
            markers.push(sentinel.to_string());
        }
        markers
    }

    fn checked(self, numbers: Numbers) -> Result<Vec<f64>, Error> {
        Error::unless_empty(self.faults(&numbers.faulty, |row| self.not_a_number(row)))?;
        Ok(numbers.values)
    }

    fn read_numbers(self, range: Option<&RangeInclusive<f64>>) -> Result<Numbers, Error> {
        let mark = self.decimal_mark(range)?;
        let unit = std::cell::LazyCell::new(|| {
            let mut unit = Unit::of(self.sample());
            unit.name = self.unit.unwrap_or(unit.name);
            unit
        });
        let has_clocks = self.table.cells[self.index].contains(':');
        let declared: Vec<f64> =
            self.declared_markers().filter_map(|it| parse_number(it)).collect();
        let (mut faulty, mut censored) = (Vec::new(), Vec::new());
        let mut read = |row: usize, cell: &str| {
            let quantity = mark.quantity(cell)?;
            if quantity.is_censored {
                censored.push(row);
            }
            // `k` multiplies even if the sample held none.
            let magnified = || quantity.magnified().filter(|it| it.1).map(|it| it.0);
            quantity
                .plain()
                .filter(|_| !has_clocks)
                .or_else(|| unit.value(quantity))
                .or_else(magnified)
        };
        let mut value = |(row, cell): (usize, &str)| {
            // NFKC turns full-width digits into plain ones.
            let normalized = || (!cell.is_ascii()).then(|| cell.nfkc().collect::<String>());
            match read(row, cell).or_else(|| read(row, &normalized()?)) {
                Some(number) if !declared.contains(&number) => number,
                Some(_) => f64::NAN,
                None => {
                    faulty.extend((!self.is_quantity_gap(cell)).then_some(row));
                    f64::NAN
                }
            }
        };
        let values = self.cells().enumerate().map(&mut value).collect();
        Ok(Numbers { values, faulty, censored })
    }

    /// The fault of a cell that [`Numbers::faulty`] lists.
    pub(in crate::data) fn not_a_number(self, row: usize) -> Finding {
        let cell = self.cell(row);
        let quantity = Quantity::parse(cell);
        let what = match (quantity, self.unit()) {
            (Some(it), Some(unit)) if !it.suffix.is_empty() || unit.contains(':') => {
                format!("is not a number in \"{unit}\"")
            }
            _ if parse_number(cell).is_some() => {
                let fault = format!("\"{cell}\" has another decimal mark than the rest");
                return self.fault(row, fault).advising("correct it");
            }
            _ => "is not a number".into(),
        };
        let mut fault = self.fault(row, format!("\"{cell}\" {what}")).advising("correct it");
        // A list of markers has commas between them.
        if !cell.contains(',') {
            fault = fault.offering(Setting::Missing, cell, "if it is a gap");
        }
        if self.is_numeric() {
            fault = fault.offering(Setting::Text, self.name(), "if the column holds labels");
        }
        fault
    }

    /// The decimal mark, by the column's own cells, then the table's, then the range of a model,
    /// and then the file's dialect.
    fn decimal_mark(self, range: Option<&RangeInclusive<f64>>) -> Result<DecimalMark, Error> {
        use DecimalMark::{Comma, Point};
        let table = self.table;
        if let Some(mark) = table.options.decimal {
            return Ok(mark);
        }
        let [has_comma, has_point] = [',', '.'].map(|mark| table.cells[self.index].contains(mark));
        if !has_comma
            && (!has_point || table.mark == Some(Point) || table.dialect == Dialect::Cells)
        {
            return Ok(Point);
        }
        if let Some(mark) = DecimalMark::needed_by(self.cells()).or(table.mark) {
            return Ok(mark);
        }
        let readings = |cell| Some([Point.quantity(cell)?.number, Comma.quantity(cell)?.number]);
        let rows = || self.cells().enumerate().filter_map(|(row, it)| Some((row, readings(it)?)));
        let ambiguous: Vec<_> = rows().filter(|(_, [point, comma])| point != comma).collect();
        let Some(&(row, [point, comma])) = ambiguous.first() else { return Ok(Point) };
        let fits = |at: usize| {
            range.is_some_and(|range| ambiguous.iter().any(|it| range.contains(&it.1[at])))
        };
        if fits(0) != fits(1) {
            return Ok(if fits(0) { Point } else { Comma });
        }

        // Thousands are grouped from 1000 on, so beside `850` the mark in `1.400` groups. A decimal
        // fraction would be `1.4` there, or else the other number would be `850.000`.
        let unmarked = rows().filter(|(_, [point, comma])| point == comma);
        let greatest = unmarked.map(|(_, [number, _])| number.abs()).fold(0.0, f64::max);
        let may_group = (100.0..1000.0).contains(&greatest);
        let ends_in_zero =
            ambiguous.iter().any(|(_, [point, comma])| point.abs().max(comma.abs()) % 10.0 == 0.0);
        let groups = may_group && ends_in_zero;
        let is_varied = ambiguous.iter().any(|it| it.1[0] != point);
        match (table.dialect, has_comma) {
            (Dialect::Commas, true) => return Ok(Point),
            (Dialect::Commas, false) if !groups => return Ok(Point),
            (Dialect::Commas, false) => {}
            (_, true) if groups => return Ok(Point),
            (_, false) if groups => return Ok(Comma),
            (Dialect::Other, false) if !(may_group && is_varied) => return Ok(Point),
            _ => {}
        }
        Err(self
            .error(row, format!("\"{}\" is ambiguous", self.cell(row)))
            .offering(Setting::Decimal, Point, format!("for {point}"))
            .offering(Setting::Decimal, Comma, format!("for {comma}")))
    }
}
