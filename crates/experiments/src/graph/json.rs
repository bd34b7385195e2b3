//! Node-link JSON, as networkx and d3 write it.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::builder::{Builder, position_of, without_point_zero};
use super::flaw::{Flaw, reject};

const EXPECTED: &str = "node-link JSON is an object with a list of `nodes`, and one of `links` or `edges`";

/// Each item stays text until its turn comes, which saves memory and tells where it stands.
#[derive(Deserialize)]
struct Document<'t> {
    #[serde(borrow)]
    nodes: Vec<&'t RawValue>,
    #[serde(borrow, alias = "edges")]
    links: Vec<&'t RawValue>,
}

/// A node or a link, and the byte at which it starts.
struct Item {
    offset: usize,
    attributes: Map<String, Value>,
}

impl Item {
    fn parse(raw: &RawValue, text: &str) -> Result<Self, Flaw> {
        let offset = raw.get().as_ptr().addr() - text.as_ptr().addr();
        match serde_json::from_str(raw.get()) {
            Ok(attributes) => Ok(Self { offset, attributes }),
            Err(_) => reject!(offset, "each node and link must be an object, such as {{\"id\": 1}}"),
        }
    }

    fn text(&self, attribute: &str) -> Option<String> {
        let place = position_of(attribute, self.attributes.keys().map(String::as_str))?;
        text_of(self.attributes.values().nth(place)?)
    }

    fn end(&self, attribute: &str) -> Result<String, Flaw> {
        match self.text(attribute) {
            Some(id) => Ok(id),
            None => reject!(self.offset, "this link has no `{attribute}`"),
        }
    }
}

/// A value as text. An id may be a list, as the nodes of a networkx grid are.
fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(without_point_zero(&number.to_string()).to_owned()),
        Value::Bool(_) | Value::Array(_) | Value::Object(_) => Some(value.to_string()),
    }
}

/// Reads a node-link file.
pub fn parse(text: &str, builder: &mut Builder<'_>) -> Result<(), Flaw> {
    let document: Document<'_> = match serde_json::from_str(text) {
        Ok(document) => document,
        Err(error) => {
            let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let offset = lines_before.map(str::len).sum();
            if error.is_data() {
                reject!(offset, "{EXPECTED}, which this is not; write it with networkx's node_link_data");
            }
            reject!(offset, "broken JSON: {error}");
        }
    };
    let links_hold_numbers = match document.links.first() {
        Some(link) => Item::parse(link, text)?.attributes.get("source").is_some_and(Value::is_number),
        None => true,
    };
    for (index, raw) in document.nodes.iter().enumerate() {
        let item = Item::parse(raw, text)?;
        // In d3's files a node may have no id. Links then give its place in the list, or its name.
        let id = match (item.text("id"), item.text("name")) {
            (Some(id), _) => id,
            (None, _) if links_hold_numbers => index.to_string(),
            (None, Some(name)) => name,
            (None, None) => reject!(item.offset, "this node has no `id`"),
        };
        let node = builder.declare(&id, item.offset)?;
        describe(node, &item, builder);
    }
    for raw in &document.links {
        let item = Item::parse(raw, text)?;
        item.attributes.keys().for_each(|name| builder.notice(name));
        let weight = match builder.attribute {
            // d3 calls the weight `value`.
            Some("weight") => item.text("weight").or_else(|| item.text("value")),
            Some(attribute) => item.text(attribute),
            None => None,
        };
        builder.edge(&item.end("source")?, &item.end("target")?, weight.as_deref(), item.offset)?;
    }
    builder.check_declared()
}

fn describe(node: u32, item: &Item, builder: &mut Builder<'_>) {
    for (attribute, value) in &item.attributes {
        if let ("pos", Value::Array(position)) = (attribute.as_str(), value) {
            for (axis, coordinate) in ["x", "y"].into_iter().zip(position) {
                builder.describe(node, axis, &coordinate.to_string());
            }
        } else if attribute != "id"
            && let Some(text) = text_of(value)
        {
            builder.describe(node, attribute, &text);
        }
    }
}
