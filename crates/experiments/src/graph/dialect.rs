//! Works out, from its first lines, how a table of edges is laid out.

use ringleader_sim_core::internal::fold;

use super::edges::Flaw;

const SAMPLE: usize = 200;
/// The most lines that a title and a header may take.
const PREAMBLE: usize = 20;
/// In order of preference; `None` is any run of blanks.
const SEPARATORS: [Option<u8>; 5] = [Some(b'\t'), Some(b';'), Some(b','), Some(b'|'), None];
/// Names of the two ends in a header, folded, and without a final `node` or `id`.
const ENDS: [(&str, &str); 12] = [
    ("source", "target"),
    ("source", "destination"),
    ("source", "dest"),
    ("src", "dst"),
    ("src", "dest"),
    ("from", "to"),
    ("origin", "destination"),
    ("node1", "node2"),
    ("nodea", "nodeb"),
    ("vertex1", "vertex2"),
    ("id1", "id2"),
    ("start", "end"),
];

pub struct Dialect {
    pub separator: Option<u8>,
    /// The byte at which the edges begin.
    pub start: usize,
    pub header: Option<Vec<String>>,
    /// The columns of the two ends.
    pub ends: (usize, usize),
    pub remark: Option<String>,
}

/// The lines of `text`, each with the byte at which it starts.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive(['\n', '\r']).scan(0, |offset, line| {
        Some((std::mem::replace(offset, *offset + line.len()), line.trim_end_matches(['\n', '\r'])))
    })
}

pub fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', '%']) || line.trim_start().starts_with("//")
}

pub fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// A field without the blanks and quotes that a space after the separator leaves on it.
pub fn bare(field: &str) -> &str {
    let field = field.trim();
    field.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(field)
}

/// The fields of one line, up to the attributes that networkx puts in braces.
pub fn fields(line: &str, separator: Option<u8>) -> Vec<String> {
    let line = line.split("{'").next().unwrap_or(line);
    match separator {
        None if has_tuples(line) => tuples(line),
        Some(separator) => reader(line, separator)
            .records()
            .flatten()
            .take(1)
            .flat_map(|record| Vec::from_iter(record.iter().map(|field| bare(field).to_owned())))
            .collect(),
        None => shlex::split(line)
            .filter(|_| line.contains('"'))
            .unwrap_or_else(|| line.split_whitespace().map(str::to_owned).collect()),
    }
}

/// networkx names the nodes of a grid `(0, 1)`.
pub fn has_tuples(line: &str) -> bool {
    line.trim_start().starts_with('(')
}

fn tuples(line: &str) -> Vec<String> {
    let mut depth = 0;
    let separates = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && (c.is_whitespace() || ",;|".contains(c))
    };
    line.split(separates).filter(|field| !field.is_empty()).map(str::to_owned).collect()
}

/// R leaves its column of row numbers out of the header. This puts it back, without a name.
fn name_row_numbers(rows: &mut [Vec<String>]) {
    let Some((header, body)) = rows.split_first_mut() else { return };
    let is_numbered =
        |(row, number): (&Vec<String>, u32)| row.len() == header.len() + 1 && row[0] == number.to_string();
    if header.len() >= 2
        && !body.is_empty()
        && !is_number(&header[0])
        && body.iter().zip(1..).all(is_numbered)
    {
        header.insert(0, String::new());
    }
}

pub fn is_number(field: &str) -> bool {
    field.replace(',', ".").parse::<f64>().is_ok_and(f64::is_finite)
}

fn named_ends(fields: &[String]) -> Option<(usize, usize)> {
    let names: Vec<String> = fields.iter().map(|field| fold(field.trim_start_matches(['#', ':']))).collect();
    let find = |end: &str| {
        let is_end = |suffix: &str| names.iter().position(|name| name.strip_prefix(end) == Some(suffix));
        ["", "id", "node", "nodeid"].into_iter().find_map(is_end)
    };
    ENDS.iter().find_map(|(source, target)| find(source).zip(find(target)))
}

impl Dialect {
    pub fn of(text: &str) -> Result<Self, Flaw> {
        let is_blank = |line: &str| line.trim_matches([' ', '\t', ',', ';', '"']).is_empty();
        let sample: Vec<_> =
            lines(text).filter(|(_, line)| !is_blank(line) && !is_comment(line)).take(SAMPLE).collect();
        let separator =
            Self::separator(&sample).filter(|_| !sample.last().is_some_and(|line| has_tuples(line.1)));
        let mut rows: Vec<Vec<String>> = sample.iter().map(|(_, line)| fields(line, separator)).collect();
        name_row_numbers(&mut rows);
        let after = |row: usize| sample[row].0 + sample[row].1.len();

        // A title in prose may name both ends too, so a header must be about as wide as what follows.
        let fits = |row: usize| {
            separator.is_some() || rows.get(row + 1).is_none_or(|next| next.len() + 1 >= rows[row].len())
        };
        let header = (0..rows.len().min(PREAMBLE))
            .find_map(|row| Some((row, named_ends(&rows[row]).filter(|_| fits(row))?)));
        // A node may be called `start`: a header's names do not come back below it.
        let header = header.filter(|&(row, (a, b))| {
            rows[row + 1..].iter().all(|later| {
                *later == rows[row]
                    || !later.iter().any(|field| *field == rows[row][a] || *field == rows[row][b])
            })
        });
        if let Some((row, ends)) = header {
            return Ok(Self {
                separator,
                start: after(row),
                header: Some(rows[row].clone()),
                ends,
                remark: None,
            });
        }
        if Self::is_matrix(&rows) {
            return Err(Flaw::new(
                sample[0].0,
                "this looks like an adjacency matrix; save an edge list, or add a `source,target` header",
            ));
        }

        // Data frames put their row numbers first, under no name.
        if let Some(names) = rows.first().filter(|names| names.len() > 2 && names[0].is_empty()) {
            return Ok(Self {
                separator,
                start: after(0),
                header: Some(names.clone()),
                ends: (1, 2),
                remark: None,
            });
        }

        let preamble = Self::preamble(&rows);
        let mut dialect = Self { separator, start: 0, header: None, ends: (0, 1), remark: None };
        if let Some(last) = preamble.checked_sub(1) {
            dialect.start = after(last);
            dialect.header = Some(rows[last].clone()).filter(|names| {
                rows.get(preamble)
                    .is_some_and(|first| names.len() == first.len() && !names.contains(&String::new()))
            });
            dialect.remark = Some(format!(
                "read all up to line {} as a heading",
                crate::base::text::line_of(text, sample[last].0)
            ));
        }
        Ok(dialect)
    }

    /// The separator that splits the most lines into two ends.
    fn separator(sample: &[(usize, &str)]) -> Option<u8> {
        let score = |separator: Option<u8>| {
            // In `1 2 0,5` the comma is a decimal one.
            let is_several = |field: &String| field.contains(' ') && field.split_whitespace().all(is_number);
            let splits = |fields: Vec<String>| {
                fields.iter().filter(|field| !field.is_empty()).count() >= 2 && !is_several(&fields[0])
            };
            let count = sample.iter().filter(|(_, line)| splits(fields(line, separator))).count();
            // Blanks split titles and names as well, so they must do clearly better.
            if separator.is_some() { 3 * count } else { 2 * count }
        };
        SEPARATORS.into_iter().rev().max_by_key(|&separator| score(separator)).flatten()
    }

    fn is_matrix(rows: &[Vec<String>]) -> bool {
        let is_bit = |field: &String| field.parse::<f64>().is_ok_and(|x| x == 0.0 || x == 1.0);
        let is_labelled = || {
            rows[0].len() > 2
                && rows[1..]
                    .iter()
                    .zip(&rows[0][1..])
                    .all(|(row, name)| row.len() == rows[0].len() && row[0] == *name)
                && rows[0][0].is_empty()
        };
        rows.len() > 2
            && (is_labelled()
                || rows.iter().all(|row| row.len().min(SAMPLE) == rows.len() && row.iter().all(is_bit)))
    }

    /// The leading rows that cannot be edges: a lone text, or words above columns of numbers.
    fn preamble(rows: &[Vec<String>]) -> usize {
        let is_title = |row: &&Vec<String>| {
            row.iter().filter(|field| !field.is_empty()).count() < 2
                && !row.iter().any(|field| is_number(field))
        };
        let titles = rows.iter().take(PREAMBLE).take_while(is_title).count();
        let numbers_at =
            |row: &Vec<String>, column: usize| row.get(column).is_some_and(|field| is_number(field));
        let wordy = rows
            .iter()
            .take(PREAMBLE)
            .take_while(|row| {
                !numbers_at(row, 0) && (!numbers_at(row, 1) || row.len() != rows[rows.len() - 1].len())
            })
            .count();
        if wordy < rows.len()
            && rows[wordy..].iter().all(|row| numbers_at(row, 0))
            && numbers_at(&rows[wordy], 1)
            && wordy <= 3.max(titles + 1)
        {
            return wordy.max(titles);
        }
        match &rows[titles..] {
            [first, rest @ ..]
                if first.len() > 2
                    && !rest.is_empty()
                    && !numbers_at(first, 2)
                    && !first[2].is_empty()
                    && rest.iter().all(|row| numbers_at(row, 2)) =>
            {
                titles + 1
            }
            [] => 0,
            _ => titles,
        }
    }
}
