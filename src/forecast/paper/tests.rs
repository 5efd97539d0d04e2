use super::*;
use crate::data::series::{Series, SeriesSet};
use crate::forecast::{Params, Remedy};
use crate::neurosolver::Learning;

/// Raw values, first-degree connections and no inhibition.
const PLAIN: PaperSettings = PaperSettings {
    clustering: Clustering::Raw,
    clusters: 1,
    learning: Learning::Incremental,
    degree: 1,
    inhibition: 0,
    pooled: false,
};

/// The trace of the first series, each of which is written one digit to a step.
fn trace(series: &[&str], horizon: usize, paper: PaperSettings) -> Trace {
    let values =
        |text: &str| text.chars().map(|c| c.to_digit(10).map_or(f64::NAN, f64::from)).collect();
    let series = series.iter().map(|&text| Series::undated(text, values(text))).collect();
    let params = Params {
        method: Method::Paper,
        paper,
        horizon: Some(horizon),
        period: Some(1),
        ..Params::default()
    };
    let problem = Problem::new(SeriesSet::new("", series).into(), &params).unwrap();
    Neurosolver::fit(&problem).trace(&problem, 0, 0..horizon)
}

fn fired(trace: &Trace) -> String {
    trace.firings.iter().map(|firing| firing.prediction.value.to_string()).collect()
}

fn activations(trace: &Trace) -> Vec<(f64, f64)> {
    let activity = trace.firings[0].activity.iter();
    activity.map(|active| (active.value, active.activation)).collect()
}

#[test]
fn the_two_learning_rules_match_a_hand_calculation() {
    // 1→2 twice and 1→3 once, but 2 is also reached three times from 4.
    let series = ["12?12?13?42?42?42?1"];
    let incremental = trace(&series, 1, PLAIN);
    assert_eq!(
        (activations(&incremental), fired(&incremental)),
        (vec![(2.0, 2.0), (3.0, 1.0)], "2".into())
    );
    let statistical = trace(&series, 1, PaperSettings { learning: Learning::Statistical, ..PLAIN });
    assert_eq!(activations(&statistical), [(2.0, 2.0 / 3.0 * (2.0 / 5.0)), (3.0, 1.0 / 3.0)]);
    assert_eq!(fired(&statistical), "3");
}

#[test]
fn second_degree_connections_tell_two_paths_apart() {
    let series = ["1523541523541"];
    assert_eq!(fired(&trace(&series, 6, PLAIN)), "523523");
    assert_eq!(fired(&trace(&series, 6, PaperSettings { degree: 2, ..PLAIN })), "523541");
}

#[test]
fn inhibition_keeps_a_node_from_firing_again() {
    // 1 follows itself three times in seven, which is the strongest connection but not a learned cycle.
    let series = ["11211213114?1"];
    assert_eq!(fired(&trace(&series, 2, PLAIN)), "11");
    let inhibited = trace(&series, 2, PaperSettings { inhibition: 1, ..PLAIN });
    assert_eq!(fired(&inhibited), "21");
    assert!(inhibited.firings[0].activity[0].is_inhibited);
}

#[test]
fn inhibition_yields_to_a_learned_cycle() {
    let trace = trace(&["12121212"], 4, PaperSettings { inhibition: 3, ..PLAIN });
    assert_eq!(fired(&trace), "1212");
    assert!(trace.firings.iter().all(|firing| firing.remedy == Some(Remedy::Cycle(2))));
}

#[test]
fn a_dead_end_boosts_the_nearest_node_with_a_successor() {
    let trace = trace(&["17239"], 2, PLAIN);
    assert_eq!(fired(&trace), "23");
    assert_eq!(
        [trace.firings[0].remedy, trace.firings[1].remedy],
        [Some(Remedy::Boost(7.0)), None]
    );
}

#[test]
fn a_pooled_network_lends_one_series_the_paths_of_another() {
    assert_eq!(fired(&trace(&["12", "2789"], 3, PaperSettings { pooled: true, ..PLAIN })), "789");
}

#[test]
fn gaps_at_the_end_are_stepped_through() {
    assert_eq!(fired(&trace(&["123123??"], 2, PLAIN)), "31");
}
