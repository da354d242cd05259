package inventory

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func spell(rows []Row) string {
	var text strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&text, "%s %q %q\n", row.Name, tree.Text(row.cells["ip"]), tree.Text(row.cells["note"]))
	}
	return text.String()
}

func TestATableReadsAlikeHoweverItIsSaved(t *testing.T) {
	const clean = "name,ip,note\nn1,192.0.2.1,\nn2,192.0.2.2,\"a, b; c\"\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean.csv":      clean,
		"wide.csv":       wide,
		"windows.csv":    "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"mac.csv":        strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons.csv": "sep=;\nName;IP;Note\n;;\nn2;192.0.2.2;\"a, b; c\"\n\nn1;192.0.2.1;\n",
		"tabs.txt":       "note\tname\tip\n\tn1\t192.0.2.1\na, b; c\tn2\t192.0.2.2",
		"title.csv":      "Hosts of the 19\" rack,,\nName,ours,\n\n" + clean,
		"padded.csv":     " name , ip, note,,\nn1 , 192.0.2.1\u00a0\nn2, 192.0.2.2, \"a, b; c\",,\n",
		"pasted.csv":     strings.NewReplacer("ip,", "ip\u200b,", "192", "\u200e192").Replace(clean),
		"indexed.csv":    ",name,ip,note\n0,n1,192.0.2.1,\n1,n2,192.0.2.2,\"a, b; c\"\n",
		"joined.csv":     "name,ip,note\nn1,192.0.2.1,\nNAME,IP,NOTE\nn2,192.0.2.2,\"a, b; c\"\n",
		"list.yaml":      "- {Name: n2, ip: 192.0.2.2, note: 'a, b; c'}\n-\n- {name: n1, IP: 192.0.2.1, note: null}\n",
		"key":            "# hosts\n[{name: n1, ip: 192.0.2.1}, {name: n2, ip: 192.0.2.2, note: 'a, b; c'}]",
	} {
		t.Run(name, func(t *testing.T) {
			rows, err := Read(name, []byte(text), []string{"Ip"})
			if err != nil {
				t.Fatal(err)
			}
			testkit.Same(t, spell(rows), "n1 \"192.0.2.1\" \"\"\nn2 \"192.0.2.2\" \"a, b; c\"\n")
		})
	}
}

func TestAFaultOfATableIsAtItsLine(t *testing.T) {
	var long strings.Builder
	for i := range MaxRows + 1 {
		fmt.Fprintf(&long, "n%d,1\n", i)
	}
	for _, c := range [][3]string{
		{"a.csv", "", `line 1: there is no column "name"`},
		{"a.csv", "host,ip\nn1,1\n", `line 1: there is no column "name"`},
		{"a.csv", "title\nname,id\nn1,1\n", `line 2: there is no column "ip"`},
		{"a.csv", "name,ip,IP\n", `line 1: the column "ip" is given twice`},
		{"a.csv", "title\n\nname,ip\nn1,\"a\nb\"\nn1,2\n", "line 6: the node n1 is given twice, first on line 4"},
		{"a.csv", "name,ip\n../n1,1\n", `line 2: "../n1" cannot be a node's name`},
		{"a.csv", "name,ip\nN1,1\n", `line 2: "N1" cannot be a node's name`},
		{"a.csv", "name,ip\n,1\n", "line 2: the row has no name"},
		{"a.csv", "name,ip\nn1,1,5\n", "line 2: the row has more cells"},
		{"a.csv", "name,ip\nn1,\"1\nn2,2\n", "line 2: extraneous or missing"},
		{"a.csv", "name,ip\nn1,\xe9\n", "line 2: the text is not UTF-8"},
		{"a.csv", "name,ip\n" + long.String(), "line 10002: the inventory is past the limit of 10000 rows"},
		{"a.csv", "name,ip" + strings.Repeat(",", maxColumns) + "x\n", "past the limit of 256 columns"},
		{"a.csv", strings.Repeat("\n", maxBytes+1), "past the limit of 16 MiB"},
		{"a.xlsx", "PK", "save its sheet as CSV"},
		{"a.yaml", "", "line 1: the inventory is empty"},
		{"a.yaml", "n1: {ip: 1}\n", "line 1: an inventory is a list"},
		{"a.yaml", "- {name: n1, ip: 1}\n- n2\n", "line 2: a row is a map"},
		{"a.yaml", "- {name: n1}\n", `line 1: there is no column "ip"`},
	} {
		_, err := Read(c[0], []byte(c[1]), []string{"ip"})
		testkit.Refused(t, err, c[2])
	}
}
