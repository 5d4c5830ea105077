//! Outside figures.
