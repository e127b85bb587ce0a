//! Reads a JSON string. Strings are most of a trace, and the lexer would go through them by the byte.

use hifijson::escape::{self, Lex as _};
use hifijson::str::Error;
use hifijson::{Read as _, SliceLexer};

/// The opening quote has been read.
pub fn string(lexer: &mut SliceLexer, lenient: bool) -> Result<String, Error> {
    let mut text = plain(lexer)?.to_owned();
    loop {
        match lexer.take_next().ok_or(Error::Eof)? {
            b'"' => return Ok(text),
            b'\\' => text.push(escaped(lexer, lenient)?),
            _ => return Err(Error::Control),
        }
        text.push_str(plain(lexer)?);
    }
}

fn escaped(lexer: &mut SliceLexer, lenient: bool) -> Result<char, Error> {
    let kind = lexer.take_next().ok_or(Error::Eof)?;
    let digits = lexer.as_slice();
    match lexer.escape(kind) {
        Err(escape::Error::InvalidChar(_) | escape::Error::ExpectedLowSurrogate) if lenient => {
            *lexer = SliceLexer::new(&digits[4..]);
            Ok(char::REPLACEMENT_CHARACTER)
        }
        escaped => Ok(escaped?),
    }
}

/// Takes all up to the next quote, backslash or control character.
fn plain<'a>(lexer: &mut SliceLexer<'a>) -> Result<&'a str, Error> {
    let (plain, rest) = lexer.as_slice().split_at(plain_length(lexer.as_slice()));
    *lexer = SliceLexer::new(rest);
    str::from_utf8(plain).map_err(Error::Utf8)
}

fn plain_length(bytes: &[u8]) -> usize {
    let each = |byte| u64::from_ne_bytes([byte; 8]);
    // Sets the top bit of the first byte that is below `limit`, and of none before it.
    let below = |word: u64, limit| word.wrapping_sub(each(limit)) & !word & each(0x80);
    let (words, tail) = bytes.as_chunks();
    for (at, word) in words.iter().copied().map(u64::from_le_bytes).enumerate() {
        let stops = below(word, b' ') | below(word ^ each(b'"'), 1) | below(word ^ each(b'\\'), 1);
        if stops != 0 {
            return at * 8 + stops.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8 + tail.iter().take_while(|byte| !matches!(byte, ..b' ' | b'"' | b'\\')).count()
}
