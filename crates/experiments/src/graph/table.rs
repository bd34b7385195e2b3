//! Edge lists and CSV: one edge a line.

use ringleader_sim_core::internal::fold;

use super::dialect::{self, Dialect, bare, is_comment, lines};
use super::edges::{Edges, Flaw};
use crate::base::text::shortened;

pub fn parse(text: &str, edges: &mut Edges<'_>) -> Result<(), Flaw> {
    let dialect = Dialect::of(text)?;
    let weight_column = edges.attribute.and_then(|attribute| match &dialect.header {
        Some(names) => names.iter().position(|name| fold(name) == fold(attribute)),
        None => (attribute == "weight").then_some(2),
    });
    let mut table = Table { dialect: &dialect, weight_column, edges };
    let body = &text[dialect.start..];
    match dialect.separator {
        Some(separator) => table.separated(body, separator)?,
        None => table.spaced(body)?,
    }
    if dialect.header.is_none()
        && edges.first_stands_alone()
        && !body.trim_start().starts_with(|c: char| c.is_ascii_digit())
    {
        edges.remarks.push(
            "read the first row as an edge; if it is a header, name its columns `source` and `target`".into(),
        );
    }
    edges.remarks.extend(dialect.remark);
    Ok(())
}

/// Reads lines of a node, `skipped` other words, and its neighbours.
pub fn parse_adjacency(text: &str, skipped: usize, edges: &mut Edges<'_>) -> Result<(), Flaw> {
    let body = || lines(text).filter(|(_, line)| !is_comment(line));
    let is_used = |&separator: &u8| {
        body().any(|(_, line)| line.as_bytes().contains(&separator) && !dialect::has_tuples(line))
    };
    let separator = b"\t;,".iter().copied().find(is_used);
    for (offset, line) in body() {
        if line.contains('{') {
            return Err(Flaw::new(offset, "a multiline adjacency list is not read; save an edge list"));
        }
        let fields = dialect::fields(line, separator);
        let Some((node, rest)) = fields.split_first().filter(|(node, _)| !node.is_empty()) else { continue };
        edges.number(node, offset)?;
        rest.iter()
            .skip(skipped)
            .filter(|name| !name.is_empty())
            .try_for_each(|name| edges.add(node, name, None, offset))?;
    }
    Ok(())
}

struct Table<'t, 'a> {
    dialect: &'t Dialect,
    weight_column: Option<usize>,
    edges: &'t mut Edges<'a>,
}

impl Table<'_, '_> {
    fn separated(&mut self, body: &str, separator: u8) -> Result<(), Flaw> {
        let (mut reader, mut record) = (dialect::reader(body, separator), csv::StringRecord::new());
        loop {
            let start = reader.position().byte() as usize;
            let offset =
                self.dialect.start + body.len() - body[start..].trim_start_matches(['\n', '\r']).len();
            if !reader.read_record(&mut record).map_err(|error| Flaw::new(offset, error.to_string()))? {
                return Ok(());
            }
            let line = body[start..reader.position().byte() as usize].trim();
            // Under a header, `#rust` is a name and `# rust` a comment.
            let is_name = self.dialect.header.is_some()
                && record.len() > 1
                && !line.get(1..).is_some_and(|rest| rest.starts_with([' ', '#']));
            if is_comment(line) && !is_name {
                continue;
            }
            if record.iter().any(|field| field.contains('\n')) && line.matches('"').count() % 2 == 1 {
                return Err(Flaw::new(offset, "a quote in this row is never closed"));
            }
            self.row(&Vec::from_iter(record.iter().map(bare)), line, offset)?;
        }
    }

    fn spaced(&mut self, body: &str) -> Result<(), Flaw> {
        let mut width = None;
        for (start, line) in lines(body).filter(|(_, line)| !is_comment(line)) {
            let offset = self.dialect.start + start;
            let (ends, attributes) = line.split_at(line.find('{').unwrap_or(line.len()));
            let quoted =
                (ends.contains('"') || dialect::has_tuples(ends)).then(|| dialect::fields(ends, None));
            let fields: Vec<&str> = match &quoted {
                Some(fields) => fields.iter().map(String::as_str).collect(),
                None => ends.split_whitespace().collect(),
            };
            let named = fields.iter().take_while(|field| !field.starts_with('#')).count();
            let is_ragged = named > 0
                && *width.get_or_insert(named) != named
                && fields[..named].iter().any(|field| !dialect::is_number(field));
            if (!attributes.is_empty() && named > 2)
                || (is_ragged && named >= 2 && self.dialect.header.is_none())
            {
                return Err(Flaw::new(
                    offset,
                    "these lines differ in their words, so names seem to hold spaces; separate the two ends by a tab or a comma",
                ));
            }
            self.row(&fields, line, offset)?;
        }
        Ok(())
    }

    fn row(&mut self, fields: &[&str], line: &str, offset: usize) -> Result<(), Flaw> {
        if fields.iter().all(|field| field.is_empty())
            || self.dialect.header.as_ref().is_some_and(|header| header == fields)
        {
            return Ok(());
        }
        let field = |column: usize| fields.get(column).copied().filter(|field| !field.is_empty());
        let Some((source, target)) = field(self.dialect.ends.0).zip(field(self.dialect.ends.1)) else {
            return Err(Flaw::new(
                offset,
                format!("`{}` is no edge: it needs a source and a target", shortened(line, 40)),
            ));
        };
        let Some(attribute) = self.edges.attribute else {
            return self.edges.add(source, target, None, offset);
        };
        let weight =
            if line.contains("{'") { in_braces(line, attribute) } else { self.weight_column.and_then(field) };
        if self.dialect.separator == Some(b',')
            && self.dialect.header.as_ref().is_some_and(|header| {
                fields[header.len().min(fields.len())..].iter().any(|extra| !extra.is_empty())
            })
        {
            return Err(Flaw::new(
                offset,
                "this row has more fields than the header; write decimals with a point",
            ));
        }
        let weight = weight.map(|weight| self.with_point(weight, offset)).transpose()?;
        self.edges.add(source, target, weight.as_deref(), offset)
    }

    /// Takes a comma or a point as decimal, unless it might as well group thousands: a point between
    /// semicolons, and a comma elsewhere.
    fn with_point(&self, number: &str, offset: usize) -> Result<String, Flaw> {
        let (grouping, decimal) = if self.dialect.separator == Some(b';') { ('.', ',') } else { (',', '.') };
        match number.split_once(grouping) {
            Some((whole, part)) if part.len() == 3 && whole != "0" => Err(Flaw::new(
                offset,
                format!("`{number}` is ambiguous; write {whole}{part} or {whole}{decimal}{part}"),
            )),
            _ => Ok(number.replace(',', ".")),
        }
    }
}

/// The value of `attribute` in the `{'weight': 2}` that networkx writes.
fn in_braces<'a>(line: &'a str, attribute: &str) -> Option<&'a str> {
    let mut pairs = line.split_once('{')?.1.split([',', '}']).filter_map(|pair| pair.split_once(':'));
    let value = pairs.find(|(key, _)| fold(key.trim().trim_matches('\'')) == fold(attribute))?.1;
    // With numpy 2 it is `np.float64(2.0)`.
    value.trim().trim_end_matches(')').rsplit('(').next()
}
