package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/prometheus/procfs"

	"github.com/assay/assay/server/largetest"
)

// BenchmarkMCP calls every tool through the SDK's client, on a suite of 100 tests and on one of 50,000, or as many as
// ASSAY_BENCH_TESTS says. It needs pytest and coverage. Run it with -benchtime 1x.
func BenchmarkMCP(b *testing.B) {
	assay := build(b)
	for _, size := range []int{100, sure(strconv.Atoi(cmp.Or(os.Getenv("ASSAY_BENCH_TESTS"), "50000")))} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			root, tree := b.TempDir(), fstest.MapFS{"pytest.ini": {Data: []byte("[pytest]\npythonpath = .\n")}}
			for name, text := range largetest.Suite(size) {
				tree[name] = &fstest.MapFile{Data: []byte(text)}
			}
			sure(0, os.CopyFS(root, tree))
			assay.timeTools(b, root, "cart.py", "tests/test_more.py", "import cart\n\n\ndef test_the_first_fee_is_a_cent():\n    assert cart.fee1(7) == 8\n")
		})
	}
}

// BenchmarkMCPOnAProject does the same on the project in ASSAY_BENCH_PATH, and mutates ASSAY_BENCH_FOCUS or all of it.
// For its change, it adds the text in ASSAY_BENCH_TEST to the file ASSAY_BENCH_TEST_FILE for a while.
func BenchmarkMCPOnAProject(b *testing.B) {
	if os.Getenv("ASSAY_BENCH_PATH") == "" {
		b.Skip("ASSAY_BENCH_PATH names no project")
	}
	build(b).timeTools(b, os.Getenv("ASSAY_BENCH_PATH"), cmp.Or(os.Getenv("ASSAY_BENCH_FOCUS"), "."), os.Getenv("ASSAY_BENCH_TEST_FILE"), os.Getenv("ASSAY_BENCH_TEST"))
}

// timeTools goes through an agent's loop. Its CPU time is that of the server and all that it ran.
func (p program) timeTools(b *testing.B, root, focus, testFile, test string) {
	command := exec.CommandContext(b.Context(), string(p), "mcp", root, "--cache", b.TempDir(), "--wait", "2h")
	session := sure(sdk.NewClient(&sdk.Implementation{Name: "benchmark"}, nil).Connect(b.Context(), &sdk.CommandTransport{Command: command}, nil))
	defer session.Close()
	server := service{Proc: sure(procfs.NewProc(command.Process.Pid))}
	call := func(name, tool, arguments, want string) (text string) {
		b.Run(name, func(b *testing.B) {
			started, cpu, own := time.Now(), server.cpu(), sure(server.Stat()).CPUTime()
			result := sure(session.CallTool(b.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}))
			content, _ := result.Content[0].(*sdk.TextContent)
			if text = content.Text; result.IsError || !strings.Contains(text, want) {
				b.Errorf("want %q in:\n%s", want, text)
			}
			outcome{seconds: time.Since(started).Seconds(), cpu: server.cpu() - cpu, mem: float64(sure(server.NewStatus()).VmHWM) / 1e6}.report(b)
			b.ReportMetric(sure(server.Stat()).CPUTime()-own, "own-cpu-s")
			b.ReportMetric(float64(len(text)), "answer-bytes")
		})
		return text
	}
	paths := fmt.Sprintf(`{"paths": [%q]}`, focus)
	if strings.Contains(call("score", "score", `{}`, "By reading alone"), "page: 2") {
		call("score, page 2", "score", `{"page": 2}`, "")
	}
	call("score of a part", "score", paths, "By reading alone")
	call("submit_review", "submit_review", `{"reviewer": "r", "runnability": 5, "assertion_strength": 4, "logic_edge_coverage": 2, "isolation_determinism": 5,
		"maintainability": 4, "overall": 60, "confidence": 0.8, "summary": "Some tests check too little.",
		"diagnostics": [{"kind": "weak_assertion", "path": "tests/test_cart.py", "line": 4, "quote": "cart.fee0(100)", "message": "Nothing checks the result."}]}`, "Saved")
	call("run_tests", "run_tests", `{}`, " 0 failed")
	call("start_change", "start_change", paths, "mutants survive")

	testFile = filepath.Join(root, testFile)
	old, err := os.ReadFile(testFile)
	if err != nil {
		defer os.Remove(testFile)
	} else {
		defer os.WriteFile(testFile, old, 0o600) //nolint:errcheck // It has just been written.
	}
	sure(0, os.WriteFile(testFile, append(old, test...), 0o600))
	verdict := call("check_change", "check_change", `{}`, "")
	if strings.HasPrefix(verdict, "REFUSED") {
		fmt.Println("A refusal may come before the dear stages:", verdict)
	}
	call("mutate after it", "mutate", paths, "mutants survive")
}
