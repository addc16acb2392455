package llm_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/scoring/llm"
	"github.com/assay/assay/scoring/llm/llmtest"
)

func load(t *testing.T, text string) (llm.Config, error) {
	const path = "models.yaml"
	t.Chdir(t.TempDir())
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return llm.Load(path)
}

func TestEachKeyGoesOnlyToItsOwnServer(t *testing.T) {
	usual, other := llmtest.Start(t, says(valid)), llmtest.Start(t, says(valid))
	t.Setenv("OPENAI_BASE_URL", usual.URL)
	t.Setenv("OPENAI_API_KEY", "openai")
	t.Setenv("OWN_KEY", "own\n")
	config, err := load(t, strings.ReplaceAll("\ufeffmodels:\r\n- {model: a}\r\n- {model: b, base_url: 'URL/'}\r\n"+
		"- {model: c, base_url: 'URL/chat/completions', api_key_env: OWN_KEY}\r\n", "URL", other.URL))
	if err != nil {
		t.Fatal(err)
	}
	for _, model := range config.Models {
		if _, err := llm.NewClient(model).Ask(t.Context(), newAccount(t), question("code")); err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	for _, r := range append(usual.Requests(), other.Requests()...) {
		got = append(got, r.Model+"="+r.HTTP.Header.Get("Authorization"))
	}
	if want := "a=Bearer openai,b=,c=Bearer own"; strings.Join(got, ",") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFaultsInTheFileAreNamedWithoutTheirValues(t *testing.T) {
	t.Setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
	const (
		address  = "model 1: the base URL must look like http://127.0.0.1:11434/v1, with no password or query in it"
		output   = "model 1: max_output_tokens must be above 0, and at most half of context_tokens"
		negative = "model 1: timeout and concurrency must be above 0"
	)
	for text, want := range map[string]string{
		"token_cap: -1":                                               "token_cap must be above 0",
		"models: [{name: a}]":                                         "model 1: model is missing: it is the name that the server knows the model by",
		"models: [{model: a}, {model: b, name: A}]":                   `two models are named "A": give each a name of its own`,
		"models:\n- model: a\n  api_key: sk-SECRET":                   `line 3: unknown key "api_key"`,
		"models: [{model: a, api_key_env: sk-SECRET}]":                "model 1: api_key_env must be the name of the environment variable that holds the key",
		"models: [{model: a, base_url: 'http://u:SECRET@127.0.0.1'}]": address,
		"models: [{model: a, base_url: 'http://127.0.0.1?SECRET'}]":   address,
		"models: [{model: a, base_url: '127.0.0.1:11434'}]":           address,
		"models: [{model: a, base_url: 'ftp://127.0.0.1'}]":           address,
		"models: [{model: a, base_url: 'http:v1'}]":                   address,
		"models: [{model: a, timeout: 60}]":                           "line 1: expected a length of time such as 90s or 5m",
		"models: [{model: a, timeout: -1s}]":                          negative,
		"models: [{model: a, concurrency: -1}]":                       negative,
		"models: [{model: a, max_output_tokens: -1}]":                 output,
		"models: [{model: a, max_output_tokens: 8193}]":               output,
		"models: [{model: a, context_tokens: 32k}]":                   "line 1: expected a whole number, in digits alone",
		"models: [{model: a, context_tokens: 2047}]":                  "model 1: context_tokens must be at least 2048",
		"models: SECRET":              "line 1: expected a list, with a dash before each item",
		"models:\n\t- model: a":       "not valid YAML: line 2: found character that cannot start any token (indent with spaces, and quote a value that holds a colon)",
		"models: []\n---\nmodels: []": "the file holds a second document: remove the --- above it",
	} {
		if _, err := load(t, text); err == nil || err.Error() != "models.yaml: "+want {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := llm.Load("gone.yaml"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a file that is not there gave %v", err)
	}
}

// Loading contacts no server.
func TestDefaults(t *testing.T) {
	for _, name := range []string{"OPENAI_BASE_URL", "OPENAI_API_KEY", "ASSAY_MODEL"} {
		t.Setenv(name, "")
	}
	loaded := func(config llm.Config, err error) llm.Config {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return config
	}
	equal(t, loaded(llm.Load("")), llm.Config{TokenCap: 1_000_000})
	t.Setenv("ASSAY_MODEL", " m ")
	want := llm.Model{Name: "m", Model: "m", Underlying: "m", BaseURL: "https://api.openai.com/v1", APIKeyEnv: "OPENAI_API_KEY", ContextTokens: 16_384, Timeout: 5 * time.Minute, Concurrency: 4}
	equal(t, loaded(llm.Load("")).Models, []llm.Model{want})

	t.Setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1/")
	want.Name, want.BaseURL, want.APIKeyEnv, want.ContextTokens, want.MaxOutputTokens = "ann", "http://127.0.0.1:1/v1", "", 2048, 1024
	equal(t, loaded(load(t, "{token_cap: 9, models: [{name: ' ann ', model: m, context_tokens: 2048, max_output_tokens: 1024}]}")), llm.Config{TokenCap: 9, Models: []llm.Model{want}})
}

func TestAWindowKeepsRoomForAReplyAndARepair(t *testing.T) {
	for model, want := range map[llm.Model][2]int{
		{ContextTokens: 4096}: {1024, 3 * (4096 - 1024 - 512)}, {ContextTokens: 4096, MaxOutputTokens: 96}: {96, 3 * (4000 - 512)}, {ContextTokens: 100_000}: {4096, 3 * (100_000 - 4096 - 2048)},
	} {
		equal(t, [2]int{model.ReplyTokens(), model.PromptBytes()}, want)
	}
	equal(t, []int{llm.Estimate(3), llm.Estimate(4), llm.Bytes(2)}, []int{1, 2, 6})
}
