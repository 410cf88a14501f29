//! From bytes to chunks of text that end at a line's end.

use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::table::patience::is_halt;

const MOST_LINE_BYTES: usize = 16 << 20;
/// Read past each chunk, so that the last one holds all of any footer.
const LOOK_AHEAD: usize = 4096;

/// Bytes to read, and their number if that is known.
pub struct Input<'a> {
    pub bytes: Box<dyn Read + Send + 'a>,
    pub size: Option<u64>,
}

pub struct Chunks<'a> {
    bytes: Box<dyn Read + Send + 'a>,
    /// What has been read past the last chunk.
    ahead: Vec<u8>,
    /// The encoding guessed for the first bytes that were not UTF-8.
    pub guessed: Option<&'static Encoding>,
    pub is_done: bool,
    /// Whether a stalled source was given up.
    pub was_halted: bool,
}

impl<'a> Chunks<'a> {
    pub fn new(bytes: Box<dyn Read + Send + 'a>, encoding: Option<&'static Encoding>) -> Self {
        let mut decoder = DecodeReaderBytesBuilder::new();
        let bytes =
            Box::new(decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true).build(bytes));
        Self { bytes, ahead: Vec::new(), guessed: None, is_done: false, was_halted: false }
    }

    /// The next whole lines, of about `size` bytes.
    pub fn next(&mut self, mut size: usize) -> io::Result<String> {
        let mut bytes = std::mem::take(&mut self.ahead);
        let end = loop {
            let wanted = (size + LOOK_AHEAD).saturating_sub(bytes.len());
            bytes.reserve_exact(wanted);
            match self.bytes.by_ref().take(wanted as u64).read_to_end(&mut bytes) {
                Ok(count) if count == wanted => {}
                Ok(_) => {
                    self.is_done = true;
                    break bytes.len();
                }
                Err(cause) if is_halt(&cause) => {
                    (self.is_done, self.was_halted) = (true, true);
                    break memchr::memrchr2(b'\n', b'\r', &bytes).map_or(0, |at| at + 1);
                }
                Err(cause) => return Err(cause),
            }
            match memchr::memrchr2(b'\n', b'\r', &bytes[..size]) {
                Some(at) => break at + 1 + usize::from(bytes[at..].starts_with(b"\r\n")),
                None if size < MOST_LINE_BYTES => size = (size * 2).min(MOST_LINE_BYTES),
                None => return Err(io::Error::other("has a line longer than the limit of 16 MiB")),
            }
        };
        self.ahead = bytes.split_off(end);
        String::from_utf8(bytes).or_else(|error| self.decoded(error.as_bytes()))
    }

    fn decoded(&mut self, bytes: &[u8]) -> io::Result<String> {
        let encoding = *self.guessed.get_or_insert_with(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            // Without a Western hint, a lone `°C` or `µm` passes for Chinese.
            detector.guess(Some(b"uk"), Utf8Detection::Deny)
        });
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        let cause = || format!("holds bytes that are neither UTF-8 nor {}; name its --encoding", encoding.name());
        text.map(Into::into).ok_or_else(|| io::Error::other(cause()))
    }
}
