package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// agentSession is the SDK's client, talking to the real command about a project of its own.
type agentSession struct {
	*testing.T
	*sdk.ClientSession
	root  string
	notes atomic.Int32
}

func connectAgent(t *testing.T, files map[string]string, flags ...string) *agentSession {
	t.Helper()
	a := &agentSession{T: t, root: t.TempDir()}
	for name, text := range files {
		a.write(name, text)
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) { a.notes.Add(1) },
	})
	command := exec.CommandContext(context.WithoutCancel(t.Context()), "assay", append([]string{"mcp", a.root, "--cache", t.TempDir()}, flags...)...)
	var err error
	if a.ClientSession, err = client.Connect(t.Context(), &sdk.CommandTransport{Command: command}, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := a.Close(); err != nil {
			t.Errorf("the server did not end cleanly: %v", err)
		}
	})
	return a
}

func (a *agentSession) write(name, text string) {
	if err := os.WriteFile(filepath.Join(a.root, name), []byte(text), 0o600); err != nil {
		a.Fatal(err)
	}
}

// ask calls a tool, and expects some words in its answer. That of an error starts with "error: ".
func (a *agentSession) ask(tool, arguments string, wants ...string) string {
	a.Helper()
	params := &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
	params.SetProgressToken(tool)
	result, err := a.CallTool(a.Context(), params)
	if err != nil {
		a.Fatal(err)
	}
	content, _ := result.Content[0].(*sdk.TextContent)
	text := content.Text
	if result.IsError {
		text = "error: " + text
	}
	for _, want := range wants {
		if !strings.Contains(text, want) {
			a.Fatalf("%s %s: want %q in:\n%s", tool, arguments, want, text)
		}
	}
	return text
}

const (
	feeCode  = "package shop\n\nfunc Fee(total int) int {\n\tif total >= 50 {\n\t\treturn 0\n\t}\n\treturn 5\n}\n"
	feeTests = "package shop\n\nimport \"testing\"\n\nfunc TestSmallOrderPays(t *testing.T) {\n\tif got := Fee(10); got != 5 {\n\t\tt.Error(got)\n\t}\n}\n"
	edgeTest = "\nfunc TestFreeFromFifty(t *testing.T) {\n\tif got := Fee(50); got != 0 {\n\t\tt.Error(got)\n\t}\n}\n"
)

func feeProject() map[string]string {
	return map[string]string{"go.mod": "module shop\n\ngo 1.21\n", "shop.go": feeCode, "shop_test.go": feeTests}
}

func TestAnAgentHardensTestsThroughMCP(t *testing.T) {
	a := connectAgent(t, feeProject(), "--wait", "10m")
	a.ask("check_change", `{}`, "error: there is no baseline")
	a.ask("start_change", `{"paths": ["shop.go"]}`, "total >= 50 => total > 50", "lines that no test runs: 5")
	if text := a.ask("mutate", `{"paths": ["shop.go:5"]}`, "lines that no test runs: 5"); strings.Contains(text, "total > 50") {
		t.Errorf("a part of what is known gave:\n%s", text)
	}
	a.ask("run_tests", `{}`, "cases 1 passed", "never ran: 5")

	a.write("shop_test.go", feeTests+edgeTest)
	a.write("shop.go", strings.Replace(feeCode, ">=", ">", 1))
	a.ask("check_change", `{}`, "REFUSED\n[production] shop.go")
	a.write("shop.go", feeCode)
	a.ask("check_change", `{"scenarios": [{"scenario": "50 is free", "test": "TestFreeFromFifty"}]}`, "ACCEPTED", `met by "TestFreeFromFifty" at shop_test.go:11`)
	a.ask("mutate", `{"paths": ["shop.go"]}`, "\n0 mutants survive")
	a.ask("check_change", `{}`, "No file has changed")

	if entries, _ := os.ReadDir(a.root); len(entries) != len(feeProject()) || a.notes.Load() == 0 {
		t.Errorf("the project holds %v, and %d notes of progress came", entries, a.notes.Load())
	}
}

func TestMCPPagesItsAnswersAndKeepsToTheProject(t *testing.T) {
	files := feeProject()
	const hollow = 300
	for i := range hollow {
		files["shop_test.go"] += fmt.Sprintf("\nfunc TestFeeOf%d(t *testing.T) { Fee(%[1]d) }\n", i)
	}
	a := connectAgent(t, files)
	all := ""
	for page, more := 1, true; more; page++ {
		text := a.ask("score", fmt.Sprintf(`{"page": %d}`, page))
		if all, more = all+text, strings.Contains(text, "For more, call again"); len(text) > 8100 {
			t.Errorf("page %d has %d bytes", page, len(text))
		}
	}
	for i := range hollow {
		if !strings.Contains(all, fmt.Sprintf("{ Fee(%d) }", i)) {
			t.Fatalf("no page has test %d", i)
		}
	}
	a.ask("score", `{"page": 99}`, "error: there is no page 99")
	a.ask("score", fmt.Sprintf(`{"paths": [%q]}`, filepath.Join(a.root, "shop.go")), "0 findings")
	a.ask("mutate", `{"paths": ["../other"]}`, "error:", "outside the project")
	a.ask("run_tests", fmt.Sprintf(`{"paths": [%q]}`, t.TempDir()), "error:", "outside the project")
	a.ask("mutate", `{"paths": ["shops.go"]}`, "error: the project has no file")
	a.ask("mutate", `{"paths": ["shop_test.go"]}`, "error:", "holds tests")
}

func TestMCPChecksAndSavesAReview(t *testing.T) {
	t.Setenv("ASSAY_SERVER", serve(t, t.TempDir(), serveToken).url)
	t.Setenv("ASSAY_TOKEN", serveToken)
	a := connectAgent(t, feeProject())
	const report = `{"reviewer": "r", "generator": %q, "runnability": 5, "assertion_strength": 4, "logic_edge_coverage": %d, "isolation_determinism": 5, "maintainability": 4,
		"overall": 60, "confidence": 0.8, "summary": "The edge is untested.", "diagnostics": [
		{"kind": "missing_edge_case", "path": "shop.go", "line": 4, "quote": "if total >= 50 {", "message": "No test at 50."},
		{"kind": "isolation", "path": "shop_test.go", "line": 6, "quote": "time.Sleep(1)", "message": "It sleeps."}]}`
	a.ask("submit_review", fmt.Sprintf(report, "human", 9), "error:", "logic_edge_coverage")
	a.ask("submit_review", fmt.Sprintf(report, "r", 2), "error:", "own")
	text := a.ask("submit_review", fmt.Sprintf(report, "human", 2), "1 are verified and 1 are not")
	saved := regexp.MustCompile(`--import-review (\S+)`).FindStringSubmatch(text)[1]
	if output, err := exec.CommandContext(t.Context(), "assay", "score", a.root, "--import-review", saved, "--json").Output(); err != nil || !strings.Contains(string(output), "The edge is untested.") {
		t.Errorf("the saved review is not shown: %v\n%s", err, output)
	}

	naming := func(id string) string { return `{"submission": "` + id + `", ` + fmt.Sprintf(report, "human", 2)[1:] }
	a.ask("submit_review", naming("none"), "error:", "was not sent")
	output, _ := exec.CommandContext(t.Context(), "assay", "submit", a.root, "--project", "shop", "--generator", "human").CombinedOutput()
	link := regexp.MustCompile(`/s/([\w-]+)`).FindSubmatch(output)
	if link == nil {
		t.Fatalf("the suite was not submitted:\n%s", output)
	}
	a.ask("submit_review", naming(string(link[1])), "added to the submission")
}

func TestMCPWorkOutlivesItsCallUntilThatIsCancelled(t *testing.T) {
	started, files := filepath.Join(t.TempDir(), "pids"), feeProject()
	files[".assay.yaml"] = "run: echo $$ >>" + started + "; exec sleep 600\n"
	a := connectAgent(t, files, "--wait", "1s")
	var pids []byte
	for deadline := time.Now().Add(time.Minute); len(pids) == 0 && time.Now().Before(deadline); pids, _ = os.ReadFile(started) {
		a.ask("run_tests", `{}`, "STILL WORKING")
	}
	a.ask("run_tests", `{}`, "STILL WORKING: running")
	pids, _ = os.ReadFile(started)
	pid, err := strconv.Atoi(strings.TrimSpace(string(pids)))
	if err != nil {
		t.Fatalf("want one run for all the calls, got %q", pids)
	}
	for deadline := time.Now().Add(time.Minute); syscall.Kill(pid, 0) == nil; time.Sleep(200 * time.Millisecond) {
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		_, err := a.CallTool(ctx, &sdk.CallToolParams{Name: "run_tests", Arguments: json.RawMessage(`{}`)})
		if cancel(); !errors.Is(err, context.DeadlineExceeded) || time.Now().After(deadline) {
			t.Fatalf("the run goes on after its call was cancelled: %v", err)
		}
	}
}
