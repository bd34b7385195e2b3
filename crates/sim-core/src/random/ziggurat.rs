//! Exact exponential and normal samplers by Marsaglia and Tsang's ziggurat: the density is covered
//! by 256 layers of equal area, and about 98% of draws need one word and one comparison.

use std::sync::LazyLock;

const LAYERS: usize = 256;
const EXPONENTIAL_EDGE: f64 = 7.697_117_470_131_05;
const NORMAL_EDGE: f64 = 3.654_152_885_361_009;

static EXPONENTIAL: LazyLock<Ziggurat> = LazyLock::new(|| {
    let density = |x: f64| libm::exp(-x);
    Ziggurat::new(EXPONENTIAL_EDGE, density(EXPONENTIAL_EDGE), density, |y| -libm::log(y))
});

static NORMAL: LazyLock<Ziggurat> = LazyLock::new(|| {
    let tail =
        libm::sqrt(std::f64::consts::FRAC_PI_2) * libm::erfc(NORMAL_EDGE * std::f64::consts::FRAC_1_SQRT_2);
    Ziggurat::new(NORMAL_EDGE, tail, |x| libm::exp(-x * x / 2.0), |y| libm::sqrt(-2.0 * libm::log(y)))
});

struct Ziggurat {
    width: [f64; LAYERS + 1],
    height: [f64; LAYERS + 1],
    density: fn(f64) -> f64,
}

impl Ziggurat {
    /// The bottom layer is a rectangle out to `edge`, and the area `tail` beyond it.
    fn new(edge: f64, tail: f64, density: fn(f64) -> f64, inverse: fn(f64) -> f64) -> Self {
        let area = edge * density(edge) + tail;
        let mut width = [0.0; LAYERS + 1];
        width[0] = area / density(edge);
        width[1] = edge;
        for layer in 2..LAYERS {
            width[layer] = inverse(area / width[layer - 1] + density(width[layer - 1]));
        }
        Self { width, height: width.map(density), density }
    }

    /// A point under the density, or `None` for one in the tail; and a spare random bit.
    #[inline]
    fn draw(&self, word: &mut impl FnMut() -> u64) -> (Option<f64>, bool) {
        loop {
            let bits = word();
            let (layer, spare) = (usize::from(bits as u8), bits & 0x100 != 0);
            let x = fraction(bits) * self.width[layer];
            if x < self.width[layer + 1] {
                return (Some(x), spare);
            }
            if layer == 0 {
                return (None, spare);
            }
            let (low, high) = (self.height[layer], self.height[layer + 1]);
            if low + fraction(word()) * (high - low) < (self.density)(x) {
                return (Some(x), spare);
            }
        }
    }
}

#[inline]
fn fraction(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1u64 << 53) as f64
}

#[inline]
pub(super) fn exponential(word: &mut impl FnMut() -> u64) -> f64 {
    // The tail is the whole distribution again, moved along.
    let mut passed = 0.0;
    loop {
        match EXPONENTIAL.draw(word).0 {
            Some(x) => return passed + x,
            None => passed += EXPONENTIAL_EDGE,
        }
    }
}

#[inline]
pub(super) fn normal(word: &mut impl FnMut() -> u64) -> f64 {
    let (size, negative) = NORMAL.draw(word);
    let size = size.unwrap_or_else(|| {
        loop {
            let beyond = exponential(word) / NORMAL_EDGE;
            if 2.0 * exponential(word) > beyond * beyond {
                break NORMAL_EDGE + beyond;
            }
        }
    });
    f64::from_bits(size.to_bits() | u64::from(negative) << 63)
}
