//! A set of traces, handled 64 at a time: trace `seq` is bit `seq % 64` of block `seq / 64`.

/// Blocks past the end are empty.
#[derive(Default)]
pub struct Bits(Vec<u64>);

impl Bits {
    /// The traces from `first` to `last`, both included.
    pub fn span(first: usize, last: usize) -> Bits {
        let mut blocks = vec![0; first / 64];
        blocks.resize(last / 64 + 1, u64::MAX);
        blocks[last / 64] &= u64::MAX >> (63 - last % 64);
        if let Some(bits) = blocks.get_mut(first / 64) {
            *bits &= u64::MAX << (first % 64);
        }
        Bits(blocks)
    }

    pub fn block(&self, block: usize) -> u64 {
        self.0.get(block).copied().unwrap_or(0)
    }

    pub fn add(&mut self, block: usize, bits: u64) {
        if block >= self.0.len() {
            self.0.resize(block + 1, 0);
        }
        self.0[block] |= bits;
    }

    pub fn keep(&mut self, other: &Bits) {
        self.0.iter_mut().enumerate().for_each(|(block, bits)| *bits &= other.block(block));
    }

    pub fn remove(&mut self, other: &Bits) {
        self.0.iter_mut().zip(&other.0).for_each(|(bits, other)| *bits &= !other);
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|bits| u64::from(bits.count_ones())).sum()
    }

    /// In order.
    pub fn seqs(&self) -> impl Iterator<Item = usize> {
        (self.0.iter().enumerate().filter(|(_, bits)| **bits != 0)).flat_map(|(block, bits)| {
            (0..64).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| block * 64 + bit)
        })
    }
}

impl From<Vec<usize>> for Bits {
    fn from(seqs: Vec<usize>) -> Bits {
        let mut bits = Bits::default();
        seqs.into_iter().for_each(|seq| bits.add(seq / 64, 1 << (seq % 64)));
        bits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_holds_its_ends_and_nothing_else() {
        for last in 0..200 {
            for first in 1..=last + 1 {
                assert!(Bits::span(first, last).seqs().eq(first..=last), "{first} to {last}");
            }
        }
    }
}
