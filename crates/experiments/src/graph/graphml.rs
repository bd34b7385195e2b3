//! GraphML, read as a stream so that neither size nor depth costs memory or stack.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use ringleader_sim_core::internal::fold;

use super::edges::{Edges, Flaw};
use crate::base::limits::GRAPH_DEPTH;

/// The elements that matter. All that lies within `data` is `Other`, whatever it is called.
enum Element {
    Root,
    Graph,
    Node(u32),
    Edge { source: String, target: String, offset: usize },
    WeightKey,
    WeightDefault,
    Weight,
    Other,
}

struct Parser<'e, 'a> {
    edges: &'e mut Edges<'a>,
    open: Vec<Element>,
    graphs: usize,
    /// The ids of the wanted attribute's keys; networkx declares one for each type that it meets.
    weight_keys: Vec<String>,
    default: Option<String>,
    weight: Option<String>,
}

pub fn parse(text: &str, edges: &mut Edges<'_>) -> Result<(), Flaw> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut parser =
        Parser { edges, open: Vec::new(), graphs: 0, weight_keys: Vec::new(), default: None, weight: None };
    loop {
        let offset = reader.buffer_position() as usize;
        match reader
            .read_event()
            .map_err(|error| Flaw::new(reader.error_position() as usize, format!("broken XML: {error}")))?
        {
            Event::Start(_) if parser.open.len() == GRAPH_DEPTH => {
                return Err(Flaw::new(offset, format!("elements may nest at most {GRAPH_DEPTH} deep")));
            }
            Event::Start(tag) => {
                let element = parser.start(&tag, offset)?;
                parser.open.push(element);
            }
            Event::End(_) => parser.end()?,
            Event::Text(text) => parser.text(&text.xml10_content()),
            Event::CData(text) => parser.text(&text.xml10_content()),
            Event::Eof if !parser.open.is_empty() => {
                return Err(Flaw::new(offset, "an element is never closed; is the file cut short?"));
            }
            Event::Eof if parser.graphs == 0 => {
                return Err(Flaw::new(0, "there is no <graph> in this GraphML file"));
            }
            Event::Eof => return parser.edges.check_declared(),
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart<'_>, name: &str, offset: usize) -> Result<Option<String>, Flaw> {
    let broken = |error: &dyn std::fmt::Display| Flaw::new(offset, format!("broken XML: {error}"));
    let Some(found) = tag.try_get_attribute(name).map_err(|error| broken(&error))? else { return Ok(None) };
    Ok(Some(found.normalized_value(XmlVersion::Implicit1_0).map_err(|error| broken(&error))?.into_owned()))
}

impl Parser<'_, '_> {
    fn start(&mut self, tag: &BytesStart<'_>, offset: usize) -> Result<Element, Flaw> {
        let name = tag.local_name().into_inner();
        let get = |key: &str| attribute(tag, key, offset);
        let need =
            |key: &str| get(key)?.ok_or_else(|| Flaw::new(offset, format!("this <{name}> has no `{key}`")));
        Ok(match (self.open.last(), name) {
            (None, "graphml") => Element::Root,
            (None, _) => {
                return Err(Flaw::new(offset, "this XML file is not GraphML: it must open with <graphml>"));
            }
            (Some(Element::Root), "graph") if self.graphs > 0 => {
                return Err(Flaw::new(offset, "a second graph begins here; keep one in a file"));
            }
            (Some(Element::Root), "graph") => {
                self.graphs += 1;
                Element::Graph
            }
            (Some(Element::Root), "key") => {
                let (id, domain) = (need("id")?, get("for")?);
                let title = get("attr.name")?.unwrap_or_else(|| id.clone());
                let wanted = self.edges.attribute.is_some_and(|wanted| fold(wanted) == fold(&title));
                if !wanted || !matches!(domain.as_deref(), None | Some("edge" | "all")) {
                    return Ok(Element::Other);
                }
                self.weight_keys.push(id);
                Element::WeightKey
            }
            (Some(Element::WeightKey), "default") => Element::WeightDefault,
            (Some(&Element::Node(group)), "graph") => {
                self.edges.mark_as_group(group);
                Element::Graph
            }
            (Some(Element::Graph), "node") => Element::Node(self.edges.declare(&need("id")?, offset)?),
            (Some(Element::Graph), "edge") => {
                Element::Edge { source: need("source")?, target: need("target")?, offset }
            }
            (Some(Element::Graph), "hyperedge") => {
                return Err(Flaw::new(offset, "a hyperedge is no link; write it as edges"));
            }
            (Some(Element::Edge { .. }), "data")
                if !self.weight_keys.is_empty() && self.weight_keys.contains(&need("key")?) =>
            {
                Element::Weight
            }
            _ => Element::Other,
        })
    }

    fn text(&mut self, text: &str) {
        match self.open.last() {
            Some(Element::Weight) => self.weight.get_or_insert_default().push_str(text),
            Some(Element::WeightDefault) => self.default = Some(text.to_owned()),
            _ => {}
        }
    }

    fn end(&mut self) -> Result<(), Flaw> {
        let Some(Element::Edge { source, target, offset }) = self.open.pop() else { return Ok(()) };
        self.edges.add(&source, &target, self.weight.take().as_deref().or(self.default.as_deref()), offset)
    }
}
