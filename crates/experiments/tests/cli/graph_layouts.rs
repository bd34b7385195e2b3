//! A table is read as it is meant, or refused; where it is in doubt, the refusal names what settles it.

use crate::Desk;

/// A file's name and text, and its nodes and edges. Each is read without a doubt.
const READ: &[(&str, &str, u64, u64)] = &[
    ("latencies.intra", "A,+X1 B,+Y2 4\nB,+Y2 A,+X1 4\nB,+Y2 London3 2\nLondon3 B,+Y2 2\n", 3, 2),
    ("star.intra", "A,+X1 B,+Y2 4\nA,+X1 C,+Y3 2\n", 3, 2),
    ("blanks.txt", "1\t2\n2\t3\n3 4\n4\t1\n", 4, 4),
    ("as-rel.txt", "# source: x\n7|20|-1|bgp\n20|31|0|bgp\n7|31|-1|mlp\n", 3, 3),
    ("decimal.ncol", "a b 0,5\nb c 1,5\nc a 2,5\n", 3, 3),
    ("ids.csv", "id,src,tgt,ms\n0,0,1,4\n1,1,2,7\n2,0,2,5\n", 3, 3),
    ("osm.csv", "osmid,oneway,length,u,v\n90,False,4.5,10,11\n91,True,2.5,11,12\n", 3, 2),
    ("numpy.txt", "# id source target\n0 5 6\n1 6 7\n2 7 5\n", 3, 3),
    ("comments.csv", "1,2 # spare\n2,3\n3,1\n", 3, 3),
    ("unicode.csv", "source,target\nRome,Z\u{00fc}rich\nZu\u{0308}rich,Turin\nTurin,Rome\n", 3, 3),
    ("comma.sif", "1,3-BPG pp ATP\nATP pp ADP\nADP pp 1,3-BPG\n", 3, 3),
    ("inline.adjlist", "a b c # source target target\nb c\n", 3, 3),
    ("colons.txt", "0: 1, 2\n1: 2\n2: 3\n3:\n", 4, 4),
    ("bits.csv", "0,1,1\n1,0,0\n1,0,0\n", 3, 2),
    ("named.csv", ";A;B;C\nA;0;2;1\nB;2;0;0\nC;1;0;0\n", 3, 2),
    ("shuffled.csv", "to,C,A,B\nA,1,0,2\nB,0,2,0\nC,0,1,0\n", 3, 2),
    ("titled.csv", "Round trips;;;\n;;;\n;A;B;C\nA;-;2,5;1\nB;2,5;-;\nC;1;;-\n", 3, 2),
    ("margin.csv", ",,,,\n,,A,B,C\n,A,,2,1\n,B,2,,\n,C,1,,\n", 3, 2),
    ("hollow.csv", ",4.5,5,6\n4.5,,7,8\n5,7,,9\n6,8,9,\n", 4, 6),
    ("indices.csv", ",0,2,1\n0,0,9,4\n2,9,0,5\n1,4,5,0\n", 3, 3),
    ("asn.csv", "asn,70,20,31\n70,0,9,4\n20,9,0,5\n31,4,5,0\n", 3, 3),
    (
        "units.tsv",
        "From \\ To\ta\tb\tc\na\t3.1ms\t20.5ms\t80ms\nb\t21ms\t2.9ms\t60 ms\nc\t81ms\t61ms\t4ms\n",
        3,
        3,
    ),
    (
        "pings.md",
        "| Delay (ms) | A | Old B | C |\n| --- | :-: | :-: | --: |\n| **A** | | 3 | 4 |\n| **Old B** | 5 | | 6 |\n| **C** | 7 | 8 | |\n",
        3,
        3,
    ),
    ("links.md", "# Links\n\n| from | to |\n|-|-|\n| `a` | b |\n| b | a a |\n| a a | a |\n", 3, 3),
    (
        "shell.txt",
        "+-----+-----+\n| src | dst |\n+-----+-----+\n|   1 |   2 |\n|   2 |   3 |\n+-----+-----+\n",
        3,
        2,
    ),
    ("triangle.csv", "u,v,weight\n0,1,4\n1,2,7\n2,0,5\n", 3, 3),
    ("flows.csv", "src_ip,dst_ip,bytes,port\na,b,10,80\nb,c,20,80\n", 3, 2),
    ("fenced.txt", "```csv\nregion,A,B,C\na,0,4,5\nb,4,0,0\nc,5,0,0\n```\n", 3, 2),
    ("spare.txt", "a b\n#c a\nb c\n", 3, 2),
    (
        "huge.csv",
        "source,target\n1267650600228229401496703205376.0,1\n1267650600228229401496703205376,2\n",
        3,
        2,
    ),
    (
        "huge.json",
        r#"{"nodes": [{"id": 1267650600228229401496703205376}, {"id": 1267650600228229401496703205377}],
            "links": [{"source": 1267650600228229401496703205376, "target": 1267650600228229401496703205377}]}"#,
        2,
        1,
    ),
    (
        "drawn.gml",
        "graph [ directed 1 node [ id 1 graphics [ w 3 ] ] node [ id 2 ] edge [ source 1 target 2 ] ]",
        2,
        1,
    ),
    ("top.csv", "A,B,C,D\n0,4,5,0\n4,0,7,0\n5,7,0,2\n0,0,2,0\n", 4, 4),
    ("left.txt", "4\nA 0 4 5 0\nB 4 0 7 0\nC 5 7 0 2\nD 0 0 2 0\n", 4, 4),
    ("r.txt", "A B C\nA 0 4 5\nB 4 0 0\nC 5 0 0\n", 3, 2),
    ("ping.csv", "0.1,4.2,5.1,9.0\n4.3,0.2,7.7,8.1\n5.0,7.9,0.1,2.2\n9.1,8.0,2.1,0.3\n", 4, 6),
    ("lower.txt", "0\n4 0\n5 7 0\n0 0 2 0\n", 4, 4),
    ("upper.txt", "0 4 5 0\n0 7 0\n0 2\n0\n", 4, 4),
    ("upper.csv", ",A,B,C\nA,,4,5\nB,,,7\nC,,,\n", 3, 3),
    (
        "ids.graphml",
        "<graphml><graph><node id='1'/><node id='1.0'/><edge source='1' target='1.0'/></graph></graphml>",
        2,
        1,
    ),
    (
        "links.json",
        r#"{"nodes": [{"id": [0, 1]}, {"id": "b"}, {"id": 3}], "links": [{"source": [0, 1], "target": 3}]}"#,
        3,
        1,
    ),
    ("d3.json", r#"{"nodes": [{"name": "a"}, {"name": "b"}], "edges": [{"source": 0, "target": 1}]}"#, 2, 1),
];

/// Texts in doubt, each with a key and a value that the refusal names, and the nodes and edges that
/// these give.
const IN_DOUBT: &[(&str, &str, &str, u64, u64)] = &[
    ("1 2 3\n2 3 1\n3 1 2\n", "graph_format", "edges", 3, 3),
    ("1 2 3\n2 3 1\n3 1 2\n", "graph_format", "matrix", 3, 3),
    ("hub 1 2\nhub 2 5\nhub 3 1\nhub 4 1\n", "graph_format", "edges", 5, 4),
    ("0 1 4\n1 2 7\n2 3 1\n3 0 2\n", "graph_format", "edges(2,3)", 6, 4),
    ("4 3\n3 2\n2 1\n1 4\n", "graph_format", "edges", 4, 4),
    ("0,1\n10,11\n11,12\n12,10\n", "graph_format", "edges-from-line(2)", 3, 3),
    ("left,right\na,b\nb,c\n", "graph_format", "edges-from-line(2)", 3, 2),
    ("a,b,slow\nb,c,3\nc,d,4\n", "graph_format", "edges-from-line(1)", 4, 3),
    ("a b\n#x a\nb c\n", "graph_format", "edges", 3, 2),
    ("source,target\na,b\n#c,a\nb,c\n", "graph_format", "edges", 4, 3),
    ("who,whom,year\na,b,2001\nb,c,2002\nc,a,2001\nc,d,2003\n", "graph_format", "edges", 4, 4),
    ("hour,host,rtt\nh1,a,4\nh2,a,5\nh2,b,7\nh3,b,7\n", "graph_format", "edges", 5, 4),
    ("source,target\nEU,NA\nNA,SA\n", "graph_format", "edges", 3, 2),
    ("a,b,4\nb,c\nc,d,2\n", "graph_format", "edges", 4, 3),
    (",4,5,6\n4,,7,8\n5,7,,9\n6,8,9,\n", "graph_format", "matrix(names)", 3, 3),
    (",4,5,6\n4,,7,8\n5,7,,9\n6,8,9,\n", "graph_format", "matrix(no-names)", 4, 6),
    ("-,4,5,6\n4,0,7,8\n5,7,0,9\n6,8,9,0\n", "graph_format", "matrix(no-names)", 4, 6),
    ("0,1,2,3\n1,0,9,4\n2,9,0,5\n3,4,5,0\n", "graph_format", "matrix(names)", 3, 3),
    (",a,b,Average\na,0,9,9\nb,9,0,9\nAverage,9,9,0\n", "graph_format", "matrix(names)", 3, 3),
    (",X,Y,Z\na,0,9,4\nb,9,0,5\nc,4,5,0\n", "graph_format", "matrix(names)", 3, 3),
    (",a,b,c\na,-,0,4\nb,0,-,NA\nc,4,NA,-\n", "graph_format", "matrix", 3, 1),
    (",a,b,c\na,0,1,0\nb,0,0,1\nc,1,0,0\n", "direction", "directed", 3, 3),
    (",a,b,c\na,0,9,4\nb,9,0,\nc,4,5,0\n", "direction", "undirected", 3, 3),
    (
        "graph [ directed 1 node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]",
        "direction",
        "undirected",
        2,
        1,
    ),
    (
        r#"{"directed": true, "nodes": [{"id": 1}, {"id": 2}], "links": [{"source": 1, "target": 2}]}"#,
        "direction",
        "directed",
        2,
        1,
    ),
    (
        "<graphml><graph edgedefault='directed'><node id='a'/><node id='b'/><edge source='a' target='b'/></graph></graphml>",
        "direction",
        "directed",
        2,
        1,
    ),
    ("source,target\nRome,Milan\nmilan,Turin\n", "similar_names", "same", 3, 2),
    ("source,target\nRome,Milan\nmilan,Turin\n", "similar_names", "distinct", 4, 2),
    ("source,target\n1,2\n\u{ff12},3\n03,1\n", "similar_names", "same", 3, 3),
    ("source,target\nNew York,b\nb,c\nc,New\u{a0}York\n", "similar_names", "same", 3, 3),
    ("a: B c\nb: c\n", "similar_names", "same", 3, 3),
];

/// Texts that are no edge list, and part of the reason given.
const REFUSED: &[(&str, &str)] = &[
    ("0 1 2\n1 0 2 3\n2 0 1\n3 1\n", "\"adjacency\""),
    ("0 1 3\n1 0 2\n2 1 3\n3 2 0\n", "\"adjacency\""),
    ("0 <--> 1\n1 <--> 2\n", "edges(1,3)"),
    ("L0 Ash Elm\nL1 Elm Fir\nL2 Fir Ash\n", "edges(2,3)"),
    ("a pp b\nb pp c\nc pp a\n", "edges(1,3)"),
    ("e 1 2\ne 2 3\ne 1 3\n", "edges(2,3)"),
    ("link,left,right,cost\n0,5,6,3\n1,6,7,3\n2,7,5,3\n3,7,8,3\n4,8,9,1\n", "edges(left,right)"),
    ("4 5\n1 2\n2 3\n3 4\n4 1\n1 3\n", "counts the nodes"),
    ("4 4\n2 4\n1 3\n2 4\n3 1\n", "METIS"),
    ("% a path\n3 2 001\n2 5\n1 5 3 7\n2 7\n", "METIS"),
    ("3 2\n0 31 50\n1 41 57\n2 51 65\n0 1 4\n1 2 7\n", "Inet"),
    ("3 2\n0\t31\t50\n1\t41\t57\n2\t51\t65\n0\t1\t4\n1\t2\t7\n", "Inet"),
    ("id,src,tgt\n0,5,6\n1,6,7\nTotal,11,13\n", "totals"),
    ("source,target\n1.2E+11,7\n7,8\n", "rounded"),
    ("C,B,A,region\n5,4,0,A\n7,0,4,B\n0,7,5,C\n", "looks like a matrix"),
    ("c a path\np edge 3 2\ne 1 2\ne 2 3\n", "DIMACS"),
    ("1 Ash\n2 Elm\n3 Fir\n#\n1 2\n2 3\n", "list nodes"),
    ("1 2\n2 3\n3 1\nid label\n1 Ash\n", "another section"),
    ("Topology: ( 2 Nodes, 1 Edges )\n", "BRITE"),
    ("?SNDlib native format; type: network\nNODES (\n", "SNDlib"),
    ("% bip unweighted\n1 1\n1 2\n", "KONECT"),
    ("% by hand\n*Vertices 2\n*Edges\n1 2\n", "Pajek"),
    ("graph G {\n a -- b\n}\n", "DOT"),
    ("# a\nb 1.5\nc 2\n# b\nc 3\n", "LGL"),
    ("1 @Paris,+France + bb (2) &1 -> <2> <3> {-9} =r1.example r0\n", ".cch"),
    ("#ops ann\nann bob\nbob #ops\n", "is also a node"),
    ("0,4,5,7,1\n4,0,7,9,6\n5,7,0,2,1\n7,9,2,0,9\n", "looks like a matrix"),
    (",A,B,C\nA,0,4,5\nB,4,0,7\n", "looks like a matrix"),
    (",X,Y\nA,1,2\nB,3,1\nC,2,2\n", "different names"),
    (",A,B\nA,0,-4\nB,4,0\n", ":2: `-4`"),
    ("{\"nodes\": [{\"id\": 1}],\n\"links\": [{\"source\": 1, \"target\": 2}]}", ":2: this edge names `2`"),
    ("source,target\n1.2676506002282294e+30,7\n7,8\n", "rounded"),
    ("region,north,east\n", "the only row"),
    ("a,b\nb,c\nsource,target\nt,a\n", "move the header"),
    ("SUID,interaction,name,shared interaction\n7,pp,A (pp) B,pp\n8,pp,B (pp) C,pp\n", "Cytoscape"),
    ("{\"elements\": []}", "node-link"),
];

/// The nodes and edges that `graph` finds.
fn size(desk: &Desk, arguments: &str) -> (u64, u64) {
    let graph = desk.json(&format!("graph {arguments}"));
    (graph["nodes"].as_u64().unwrap(), graph["edges"].as_u64().unwrap())
}

#[test]
fn a_recognisable_layout_is_read_unasked() {
    let desk = Desk::new();
    for &(name, text, nodes, edges) in READ {
        desk.write(name, text);
        assert_eq!(size(&desk, name), (nodes, edges), "{name}");
    }
}

#[test]
fn a_file_in_doubt_is_refused_with_the_key_that_settles_it() {
    let desk = Desk::new();
    for &(text, key, value, nodes, edges) in IN_DOUBT {
        desk.write("a.txt", text);
        desk.says(2, "graph a.txt", &["a.txt:", key, &format!("\"{value}\"")]);
        let flag = key.replace('_', "-");
        assert_eq!(size(&desk, &format!("a.txt --{flag} '{value}'")), (nodes, edges), "{text}");
    }
}

#[test]
fn another_layout_is_refused_with_what_was_seen() {
    let desk = Desk::new();
    for &(text, cause) in REFUSED {
        desk.write("a.txt", text);
        desk.says(2, "graph a.txt", &["a.txt:", cause]);
    }
}

#[test]
fn graph_format_decides_how_a_table_is_read() {
    let desk = Desk::new();
    desk.write("a.txt", "1 5 6\n2 6 7\n3 8 9\n");
    for (format, expected) in
        [("edges", (6, 3)), ("edges(2,3)", (5, 3)), ("matrix", (3, 3)), ("adjacency", (8, 6))]
    {
        assert_eq!(size(&desk, &format!("a.txt --graph-format '{format}'")), expected, "{format}");
    }
    desk.write("b.csv", "Cable,Near End,Far End\nc1,a,b\nc2,b,c\nc3,c,d\n");
    assert_eq!(size(&desk, "b.csv --graph-format 'edges(near end,far end)'"), (4, 3));
    desk.says(2, "graph b.csv --graph-format 'edges(u,v)'", &["b.csv:1", "Cable,Near End"]);
    desk.says(2, "sim --algorithm floodmax --n 3 --graph-format matrix", &["a graph file"]);
}

#[test]
fn a_graphml_weight_is_the_whole_text_of_the_best_named_key() {
    let desk = Desk::new();
    let keys = "<key id='p' for='edge' attr.name='Weight'/><key id='q' for='edge' attr.name='weight'/>";
    let edge = "<edge source='a' target='b'><data key='p'>9</data><data key='q'>1&#48;</data></edge>";
    desk.write(
        "a.graphml",
        format!("<graphml>{keys}<graph><node id='a'/><node id='b'/>{edge}</graph></graphml>"),
    );
    assert_eq!(desk.json("sim --algorithm floodmax --topology 'file(a.graphml)' --delay weight")["time"], 10);
}

#[test]
fn each_direction_of_a_matrix_keeps_its_value_in_the_result() {
    let sweep =
        "topology = 'file(m.csv)'\ngraph_format = 'matrix'\ndelay = 'weight(rtt)'\ncomponent = 'largest'";
    let desk = Desk::with(&format!("repetitions = 2\n[sweep]\nalgorithm = 'floodmax'\n{sweep}"));
    desk.write("m.csv", ",Z,A,B\nZ,0,0,0\nA,0,0,3\nB,0,8,0\n");
    desk.script(0, "ringleader run e.toml; rm m.csv; ringleader verify results/e");
    assert_eq!(desk.script(0, "cat results/e/graphs/*[0-9a-f].csv"), "source,target,ticks\n0,1,3\n1,0,8\n");
    assert_eq!(desk.table("results/e/runs.csv")[0]["time"], "8");
}

#[test]
fn a_result_keeps_names_and_places_outside_the_identity_of_its_cells() {
    let desk = Desk::with("repetitions = 2\n[sweep]\nalgorithm = 'floodmax'\ntopology = 'file(n.gml)'");
    let nodes = "node [ id 7 label \"=A1\" Latitude 1.5 Longitude -2 ] node [ id 9 graphics [ x 3 y 4 ] ]";
    desk.write("n.gml", format!("graph [ {nodes} edge [ source 7 target 9 ] ]"));
    desk.script(0, "for i in 1 2; do ringleader run e.toml --shard $i/2; done; ringleader merge results/e");
    assert_eq!(
        desk.script(0, "cat results/e/graphs/*.nodes.csv"),
        "node,id,name,latitude,longitude,x,y\n0,7,'=A1,1.5,-2,,\n1,9,9,,,3,4\n"
    );
    desk.script(0, "rm results/e/graphs/*.nodes.csv; ringleader verify results/e");
    desk.write("n.gml", "graph [ node [ id 7 label \"Rome\" ] node [ id 9 ] edge [ source 7 target 9 ] ]");
    desk.script(0, "ringleader run e.toml --resume; grep Rome results/e/graphs/*.nodes.csv");
}
