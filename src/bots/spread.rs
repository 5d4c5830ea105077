//! How much the value of imagined games varies, which sets the scale for exploring.

#[derive(Clone, Default)]
pub struct Spread {
    pub count: f64,
    sum: f64,
    squares: f64,
}

impl Spread {
    pub fn add(&mut self, value: f64) {
        *self = Self { count: self.count + 1.0, sum: self.sum + value, squares: self.squares + value * value };
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.count.max(1.0)
    }

    pub fn sd(&self) -> f64 {
        let count = self.count.max(1.0);
        ((self.squares - self.sum * self.sum / count).max(0.0) / count).sqrt()
    }
}
