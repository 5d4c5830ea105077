//! The signs of suits, each about 20 units across and centred on the origin.

const TRADITIONAL: [(&str, &str); 8] = [
    ("hearts", "M0 10 C-3 5-10 1-10-4.5A5.2 5.2 0 0 1 0-6A5.2 5.2 0 0 1 10-4.5 C10 1 3 5 0 10Z"),
    ("diamonds", "M0-11Q3.5-5 8.5 0Q3.5 5 0 11Q-3.5 5-8.5 0Q-3.5-5 0-11Z"),
    (
        "spades",
        "M0-11 C3-6 10-2 10 3A4.7 4.7 0 0 1 1.2 5Q1.5 9 4 11H-4Q-1.5 9-1.2 5A4.7 4.7 0 0 1-10 3 C-10-2-3-6 0-11Z",
    ),
    (
        "clubs",
        "M-4.8 -5.6a4.8 4.8 0 1 1 9.6 0a4.8 4.8 0 1 1 -9.6 0Z\
         M-10.4 2.6a4.8 4.8 0 1 1 9.6 0a4.8 4.8 0 1 1 -9.6 0Z\
         M0.8 2.6a4.8 4.8 0 1 1 9.6 0a4.8 4.8 0 1 1 -9.6 0Z\
         M-2-2H2L1 4Q1.5 9 4 11H-4Q-1.5 9-1 4Z",
    ),
    (
        "coins",
        "M-10 0a10 10 0 1 1 20 0a10 10 0 1 1 -20 0Z\
         M-7.6 0a7.6 7.6 0 1 0 15.2 0a7.6 7.6 0 1 0 -15.2 0Z\
         M-6.4 0a6.4 6.4 0 1 1 12.8 0a6.4 6.4 0 1 1 -12.8 0Z\
         M0-4L-4 0L0 4L4 0Z",
    ),
    ("cups", "M-9-10H9Q9 1 1.6 2.6V6.5Q2 8 6.5 8.6V11H-6.5V8.6Q-2 8-1.6 6.5V2.6Q-9 1-9-10Z"),
    ("swords", "M0-13L3-8V3H7.5V5.8H1.6V9.5L3 11L0 13L-3 11L-1.6 9.5V5.8H-7.5V3H-3V-8Z"),
    ("batons", "M0-12Q5.5-12 4.6-6L8-8L8.6-5.6L3.8-2L2 12H-2L-2.8 4L-7.6 1L-6.8-1.4L-3.4 0L-4.6-6Q-5.5-12 0-12Z"),
];

/// For suits of a designer's own, by their order.
const SHAPES: [&str; 8] = [
    "M-9 0a9 9 0 1 1 18 0a9 9 0 1 1 -18 0Z",
    "M0-10L10 8H-10Z",
    "M-8-8H8V8H-8Z",
    "M0-11L2.9-3.8L10.5-3.4L4.7 1.5L6.5 9L0 4.9L-6.5 9L-4.7 1.5L-10.5-3.4L-2.9-3.8Z",
    "M0-10L8.7-5V5L0 10L-8.7 5V-5Z",
    "M-3.5-10H3.5V-3.5H10V3.5H3.5V10H-3.5V3.5H-10V-3.5H-3.5Z",
    "M4-9.5A10 10 0 1 0 9.5 4A8.5 8.5 0 0 1 4-9.5Z",
    "M0-11Q8 0 8 3.5A8 7.5 0 0 1-8 3.5Q-8 0 0-11Z",
];

pub fn traditional(suit: &str) -> Option<&'static str> {
    TRADITIONAL.iter().find(|(name, _)| *name == suit).map(|(_, outline)| *outline)
}

pub fn outline(suit: &str, order: i64) -> &'static str {
    traditional(suit).unwrap_or(SHAPES[order.rem_euclid(SHAPES.len() as i64) as usize])
}
