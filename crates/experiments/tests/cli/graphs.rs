use crate::Desk;

/// A triangle with a tail: 4 nodes, 4 edges, diameter 2. Where they have weights, the tail's is 5.
const KITES: [(&str, &str); 24] = [
    ("tuples.edgelist", "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n(1, 1) (0, 0) {}\n(1, 1) (2, 1) {}\n"),
    ("indexed.csv", ",u,v,weight\n0,0,1,1\n1,1,2,1\n2,2,0,1\n3,2,3,5\n"),
    ("r-table.txt", "\"from\" \"to\"\n\"1\" 7 8\n\"2\" 8 9\n\"3\" 9 7\n\"4\" 9 5\n"),
    ("r-unnamed.txt", "\"V1\" \"V2\"\n\"1\" 7 8\n\"2\" 8 9\n\"3\" 9 7\n\"4\" 9 5\n"),
    ("commas.adjlist", "c,a,b,d\na,b\n"),
    (
        "zoo.gml",
        "graph [\n label \"a [b]\"\n node [ id 0 label \"X\" ] node [ id 1 label \"X\" ] node [ id 2 ] node [ id 3 ]\n edge [ source 0 target 1 id \"e0\" ] edge [ source 1 target 0 ] edge [ source 1 target 2 ] edge [ source 2 target 0 ] edge [ source 2 target 2 ] edge [ source 2 target 3 ] ]",
    ),
    (
        "newman.gml",
        "Creator \"me\"\ngraph\n[\n directed 0\n node\n [\n id 1\n ]\n node [ id 2 ] node [ id 3 ] node [ id 4 ]\n edge [ source 1 target 2 value 1 ] edge [ source 2 target 3 value 1 ] edge [ source 3 target 1 value 1 ] edge [ source 3 target 4 value 5 ] ]",
    ),
    (
        "cytoscape.txt",
        "# exported\ngraph [ edge [ source -3 target -9 graphics [ Line [ point [ id 5 ] ] ] ] node [ id -1 graphics [ id 7 ] ] node [ id -2 ] node [ id -3 ] node [ id -9 ] edge [ source -1 target -2 ] edge [ source -2 target -3 ] edge [ source -3 target -1 ] ]",
    ),
    (
        "yed.graphml",
        "<?xml version='1.0'?><graphml xmlns='http://graphml.graphdrawing.org/xmlns' xmlns:y='y'><key id='d1' for='edge' attr.name='Weight'><default>1</default></key><graph edgedefault='directed'><node id='g'><graph><node id='a'><data key='d0'><y:node id='fake'/></data></node><node id='b'/></graph></node><node id='c&amp;'/><node id='d'/><edge source='a' target='b'/><edge source='b' target='c&amp;'/><edge source='a' target='c&amp;'/><edge source='d' target='c&amp;'><data key='d1'>5.0</data></edge></graph></graphml>",
    ),
    (
        "snap.txt",
        "# Nodes: 4\r\n# FromNodeId\tToNodeId\r\n10\t200\r\n200\t10\r\n200\t3000\r\n3000\t200\r\n10\t3000\r\n3000\t10\r\n3000\t7\r\n7\t3000\r\n",
    ),
    (
        "networkx.edgelist",
        "a b {'weight': 1, 'c': 'x'}\nb c {'weight': 1}\nc a {'weight': 1}\nc d {'c': 'y', 'weight': np.float64(5.0)}\n",
    ),
    ("weighted.edgelist", "1 2 1\n2   3 1\n\n3 1 1 # back\n3\t4 5\n"),
    (
        "gephi.csv",
        "\u{feff}Id,TARGET,source,Type,Weight\n0,b,a,Undirected,1\n1,c,b,Undirected,1\n2,a,c,Undirected,1\n3,d,c,Undirected,5\n",
    ),
    (
        "excel.csv",
        "Our network, 2026;;\r\n;;\r\nSource;Target;Weight\r\n\"New York; NY\";Zürich;0,5\r\nZürich;c;1\r\nc;\"New York; NY\";1\r\n;;\r\nc;d;4,5\r\n",
    ),
    ("pandas.csv", ",source,target,weight\n0,1.0,2,1\n1,2.0,3,1\n2,3.0,1,1\n3,3.0,4,5\n"),
    ("own-header.csv", "Router A,Router B,weight\na,b,1\nb,c,1\nc,a,1\nc,d,5\n"),
    ("r.csv", "\"V1\",\"V2\"\n1,2\n2,3\n3,1\n3,4\n"),
    ("titled.txt", "A kite from A to D\n1 2\n2 3\n3 1\n3 4\n"),
    ("titled.csv", "Links\n\na a,b\nb, \"c\"\nc,a a\nc,d\n"),
    ("mac.csv", "from,to\ra,b\rb,c\rc,a\rc,d"),
    ("named.txt", "start end\nend c\nc start\nc d\n"),
    ("tags.csv", "Source,Target\n# a comment, really\n#a,#b\n#b,#c\n#c,#a\n#c,#d\n"),
    ("cytoscape.sif", "c pp a b d\na pp b\n"),
    ("networkx.adjlist", "#x\nc a b d\na b\nb\nd\n"),
];

#[test]
fn every_dialect_gives_the_same_graph() {
    let desk = Desk::new();
    for (name, text) in KITES {
        desk.write(name, text);
        let graph = desk.json(&format!("graph {name}"));
        assert_eq!(
            ["nodes", "edges", "components", "largest_diameter"].map(|key| graph[key].as_u64().unwrap()),
            [4, 4, 1, 2],
            "{name}"
        );
        if text.to_lowercase().contains("weight") || name.starts_with("weighted") || text.contains("value") {
            // Each of the two rounds waits for the tail.
            let trial = desk.json(&format!(
                "sim --algorithm floodmax --topology 'file({name})' --delay 'weight(weight,2)'"
            ));
            assert_eq!(trial["time"], if name == "excel.csv" { 18 } else { 20 }, "{name}");
        }
    }
    desk.says(0, "graph zoo.gml", &["merged 1 repeated edge", "dropped 1 self-loop"]);
}

#[test]
fn a_broken_file_gets_its_line_and_cause() {
    let (deep_gml, deep_xml) =
        (format!("graph [\n{}", "a [ ".repeat(9999)), format!("<graphml>\n{}", "<a>".repeat(99_999)));
    let cases = [
        ("a.gml", "graph [\n node [ id 1 ]\n edge [ source 1 target 2 ] ]", ":3: this edge names `2`"),
        ("a.gml", "graph [\n node [ id 1 ]\n node [ id 1 ] ]", ":3: two nodes"),
        ("a.gml", "graph [\n node [ label \"x\" ] ]", ":2: this node has no `id`"),
        ("a.gml", "graph [\n node [ id 1", ":2: this `node` has no closing"),
        ("a.gml", &deep_gml, ":2: brackets may nest at most 100"),
        ("a.graphml", "<graphml><graph>\n<node id='a'></graph>", ":2: broken XML"),
        ("a.graphml", "<graphml><graph>\n<node id='a'/>", "cut short"),
        ("a.graphml", &deep_xml, ":2: elements may nest at most 100"),
        ("a.txt", "1 2\n2 3\n4\n", ":3: `4` is no edge"),
        ("a.csv", "source,target\r\na,b\r\n\r\nb,\r\n", ":4: `b,` is no edge"),
        ("a.csv", "source,target\na,\"b\nb,c\nc,d\n", ":2: a quote"),
        ("a.txt", "Boston Albany\nNew York Boston\n", ":2: these lines differ"),
        ("a.adjlist", "0 1\n1 {}\n", "multiline"),
        ("a.net", "*Vertices 2\n", "not read"),
        ("a.csv", "", "no nodes"),
    ];
    let desk = Desk::new();
    for (name, text, cause) in cases {
        desk.write(name, text);
        desk.says(2, &format!("graph {name}"), &[name, cause]);
    }
    for (text, cure) in [("a;b;1.200", "1200 or 1,200"), ("a\tb\t1,200", "1200 or 1.200")] {
        desk.write("a.txt", text);
        desk.says(2, "sim --algorithm floodmax --topology 'file(a.txt)' --delay weight", &["a.txt:1", cure]);
    }
    desk.write("a.txt", "1 2 3\n2 3 fast\n");
    desk.says(2, "sim --algorithm floodmax --topology 'file(a.txt)' --delay weight", &["a.txt:2", "`fast`"]);
}

#[test]
fn a_network_must_be_connected_unless_its_largest_part_is_chosen() {
    let desk = Desk::new();
    desk.write("net.txt", "8 9\n1 2\n2 3\n3 1\n3 4\n");
    let sim = "sim --algorithm floodmax --topology 'file(net.txt)'";
    desk.says(2, sim, &["2 components, of 4, 2 nodes", "largest"]);
    assert_eq!(desk.json(&format!("{sim} --component largest"))["messages"], 2 * 8);
    desk.says(2, &format!("{sim} --direction directed"), &["strongly connected"]);
    assert_eq!(desk.json(&format!("{sim} --direction directed --component largest"))["messages"], 2 * 3);
}

#[test]
fn a_pattern_gives_a_cell_per_file_and_the_result_keeps_the_graphs() {
    let desk = Desk::new();
    desk.write("study [1]/nets/a (1), b.csv", "1,2,0.07\n");
    desk.write("study [1]/nets/b.csv", "1,2,1\n2,3,1\n");
    let absolute = desk.path("study [1]/nets/b.csv");
    let sweep = format!(
        "topology = ['file(./nets/*.csv)', 'file({})']\ndelay = 'weight(weight,100)'",
        absolute.display()
    );
    desk.write("study [1]/e.toml", format!("repetitions = 1\n[sweep]\nalgorithm = 'floodmax'\n{sweep}"));
    desk.script(0, "ringleader run study*/e.toml; rm -r study*; mv results/e moved; ringleader verify moved; ringleader plot moved");
    let rows: Vec<_> = desk
        .table("moved/runs.csv")
        .iter()
        .map(|row| format!("{} {}", row["topology"], row["time"]))
        .collect();
    assert_eq!(rows, ["file(nets/a (1), b.csv) 7", "file(nets/b.csv) 200", "file(b.csv) 200"]);
    desk.script(1, "grep -r \"$PWD\" moved");
}

/// The links that a run of FloodMax on `net.csv` stores, given these further keys.
fn stored_links(table: &str, keys: &str) -> String {
    let desk = Desk::with(&format!(
        "repetitions = 1\n[sweep]\nalgorithm = 'floodmax'\ntopology = 'net.csv'\n{keys}"
    ));
    desk.write("net.csv", table);
    desk.script(0, "ringleader run e.toml --no-plots; rm net.csv; ringleader verify results/e");
    desk.script(0, "tail -n +2 results/e/graphs/*[0-9a-f].csv")
}

#[test]
fn repeated_rows_that_differ_in_weight_must_be_called_parallel_links_or_samples() {
    let log = "source,target,avg,hops\na,b,12,1\nb,a,40,1\na,b,30,1\na,b,30,1\nb,c,7,1\nc,c,1,1\nc,c,2,1\n";
    let desk = Desk::new();
    desk.write("net.csv", log);
    let sim = "sim floodmax --topology net.csv";
    desk.says(
        2,
        &format!("{sim} --delay 'weight(avg)'"),
        &["net.csv:3", "40 here", "12 on line 2", "repeated_edges"],
    );
    desk.says(2, &format!("{sim} --delay 'weight(avg)' --direction directed"), &["net.csv:4", "30 here"]);
    desk.says(2, &format!("{sim} --repeated-edges samples"), &["means nothing without"]);
    assert_eq!(stored_links(log, "delay = 'weight(hops)'"), "0,1,1\n1,2,1\n");
    assert_eq!(stored_links(log, "delay = 'weight(avg)'\nrepeated_edges = 'parallel'"), "0,1,12\n1,2,7\n");
    assert_eq!(
        stored_links(log, "delay = 'weight(avg)'\nrepeated_edges = 'samples'"),
        "0,1,24\n1,0,40\n1,2,7\n2,1,7\n"
    );
}

#[test]
fn weights_may_have_a_unit_of_time_if_all_have_the_same() {
    assert_eq!(
        stored_links("source,target,rtt\na,b,2.5ms\nb,c,7 ms\n", "delay = 'weight(rtt)'"),
        "0,1,3\n1,2,7\n"
    );
    let desk = Desk::new();
    desk.write("net.csv", ",a,b\na,0ms,900ms\nb,1.2s,0ms\n");
    desk.says(2, "sim floodmax --topology net.csv --delay weight", &["net.csv:3", "`1.2s`", "one unit"]);
}

#[test]
fn similar_names_may_be_one_node_in_a_result() {
    assert_eq!(stored_links("source,target\na,b\nB,c\n", "similar_names = 'same'"), "0,1,\n1,2,\n");
}

#[test]
fn a_stored_result_opens_though_its_component_has_no_file() {
    let desk = Desk::with("repetitions = 1\n[sweep]\nalgorithm = 'floodmax'\nn = 3\ncomponent = 'refuse'");
    desk.ok("run e.toml --no-plots");
    desk.script(0, "cd results/e; for f in *.toml; do sed s/refuse/largest/ $f >new; mv new $f; done");
    desk.ok("verify results/e");
    desk.ok("run results/e/experiment.toml --dry-run");
}
