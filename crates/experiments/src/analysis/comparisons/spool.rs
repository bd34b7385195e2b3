//! Keeps blocks of trials for later: a few megabytes in memory, and any more in a temporary file.

use std::io::{self, Read, Seek, SeekFrom, Write};

use serde::{Deserialize, Serialize};
use tempfile::SpooledTempFile;

use super::MEASURES;

/// Beyond so many bytes, the blocks move to a file.
const BYTES_IN_MEMORY: usize = 2 << 20;

/// What a comparison needs of one trial.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Costs {
    pub elected: bool,
    /// In the order of [`MEASURES`].
    pub values: [Option<u64>; MEASURES.len()],
}

/// Blocks, one after another. Each is its length in bytes, and then its trials, with every number in
/// as few bytes as it needs.
pub struct Spool {
    file: SpooledTempFile,
    end: u64,
}

impl Spool {
    pub fn new() -> Self {
        Self { file: SpooledTempFile::new(BYTES_IN_MEMORY), end: 0 }
    }

    /// The offset at which the next block will begin.
    pub fn end(&self) -> u64 {
        self.end
    }

    pub fn append(&mut self, block: &[Costs]) -> io::Result<()> {
        let bytes = postcard::to_stdvec(block).map_err(io::Error::other)?;
        let length = (bytes.len() as u32).to_le_bytes();
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.write_all(&length)?;
        self.file.write_all(&bytes)?;
        self.end += (length.len() + bytes.len()) as u64;
        Ok(())
    }

    /// Reads the block at `offset`, and moves that on to the next block.
    pub fn read(&mut self, offset: &mut u64) -> io::Result<Vec<Costs>> {
        debug_assert!(*offset < self.end, "a block is read after it is written");
        self.file.seek(SeekFrom::Start(*offset))?;
        let mut length = [0; size_of::<u32>()];
        self.file.read_exact(&mut length)?;
        let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
        self.file.read_exact(&mut bytes)?;
        *offset += (length.len() + bytes.len()) as u64;
        postcard::from_bytes(&bytes).map_err(io::Error::other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_come_back_whole_after_they_have_moved_to_a_file() {
        let block = |number: u64| {
            let values = [Some(number), Some(u64::MAX - number), Some(0), None, None];
            vec![Costs { elected: number.is_multiple_of(2), values }; 1000]
        };
        let mut spool = Spool::new();
        let mut offset = 0;
        for number in 0..200 {
            spool.append(&block(number)).unwrap();
            // Reading goes on between the writes, at half their pace.
            if number % 2 == 1 {
                assert_eq!(spool.read(&mut offset).unwrap(), block(number / 2));
            }
        }
        assert!(spool.file.is_rolled());
    }
}
