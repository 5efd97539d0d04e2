//! A network's weights, by the names of what they connect.

use ndarray::Array2;

use crate::explain::Input;
use crate::net::{Label, Network, Snapshot};
use crate::report::{Axis, Figure, Grid, Ink, Plot, Series, Shade, Shape, text};

/// A Hinton diagram keeps this many input units: those with the largest weights.
const HINTON_INPUTS: usize = 48;
/// And the first so many hidden units and outputs.
const HINTON_UNITS: usize = 64;

/// The weights that have moved most over the last epochs, with the oscillation measure.
pub fn restless_weights(snapshot: &Snapshot) -> Figure {
    let (inputs, outputs) = (snapshot.network.input_units(), snapshot.problem.schema.outputs());
    let (_, hidden, _) = snapshot.network.nets()[0].shape();
    let input = |unit: usize| inputs.get(unit).map_or("bias".into(), unit_name);
    let name = |weight: usize| match weight.checked_sub((inputs.len() + 1) * hidden) {
        None => format!("{} → h{}", input(weight / hidden), weight % hidden + 1),
        Some(at) => {
            let from = match at / outputs.len() {
                unit if hidden == 0 => input(unit),
                unit if unit == hidden => "bias".into(),
                unit => format!("h{}", unit + 1),
            };
            format!("{from} → {}", outputs[at % outputs.len()])
        }
    };
    let mut plot = Plot::new(Axis::whole("epoch"), Axis::new("weight"));
    for (nth, trace) in snapshot.traces.iter().enumerate() {
        let epochs = snapshot.epoch + 1 - trace.values.len()..;
        let points = epochs.zip(&trace.values).map(|(epoch, &value)| (epoch as f64, value.into()));
        plot = plot.with(Series::new(name(trace.weight), Shape::Line, Ink::Hue(nth), points));
    }
    Figure::new("Restless weights", plot).note(format!("oscillation {:.2}", snapshot.oscillation))
}

/// A Hinton diagram of the first network: a column for each hidden unit, with a row for each weight
/// into it and each weight out of it. Without hidden units, the columns are the outputs.
pub fn hinton(network: &Network) -> Figure {
    let (net, units) = (&network.nets()[0], network.input_units());
    let (inputs, hidden, _) = net.shape();
    let mut outputs = network.schema().outputs();
    outputs.truncate(HINTON_UNITS);
    let lower = if hidden == 0 { net.output() } else { net.hidden() };

    let sizes: Vec<f32> = lower.rows().into_iter().map(|row| row.dot(&row)).collect();
    let mut shown: Vec<usize> = (0..inputs).collect();
    shown.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
    shown.truncate(HINTON_INPUTS);
    shown.sort_unstable();
    let mut rows: Vec<String> = shown.iter().map(|&unit| unit_name(&units[unit])).collect();
    rows.push("bias".into());
    shown.push(inputs);
    let columns = if hidden == 0 {
        outputs
    } else {
        rows.extend(outputs.iter().map(|output| format!("→ {output}")));
        (1..=hidden.min(HINTON_UNITS)).map(|unit| format!("h{unit}")).collect()
    };
    let values = Array2::from_shape_fn((rows.len(), columns.len()), |(row, column)| {
        f64::from(match shown.get(row) {
            Some(&unit) => lower[[unit, column]],
            None => net.output()[[column, row - shown.len()]],
        })
    });

    let mut notes = Vec::new();
    notes.extend(
        (network.nets().len() > 1).then(|| format!("network 1 of {}", network.nets().len())),
    );
    notes.extend(
        (inputs > HINTON_INPUTS).then(|| format!("largest {HINTON_INPUTS} of {inputs} inputs")),
    );
    let grid = Grid {
        rows,
        columns,
        values,
        shade: Shade::Hinton,
        unit: "weight".into(),
        ..Grid::default()
    };
    Figure::new("Weights", grid).note(notes.join("  "))
}

/// The name of each input unit.
pub fn input_names(network: &Network) -> Vec<String> {
    network.input_units().iter().map(unit_name).collect()
}

fn unit_name((input, label): &(&Input, Label)) -> String {
    let name = &input.name;
    match label {
        Label::Whole => name.clone(),
        Label::Bit(bit) => format!("{name} bit {bit}"),
        Label::Level(level) => format!("{name} = {level}"),
        Label::Knot(knot) => format!("{name} near {}", text::brief(*knot)),
        Label::Below => format!("{name} below range"),
        Label::Above => format!("{name} above range"),
        Label::Gap => format!("{name} missing"),
    }
}
