package python_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestLoadingOneTestLosesNoKill(t *testing.T) {
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	_, result, err := mutated(t, map[string]string{
		".assay.yaml":          "run: pytest",
		"src/shop/__init__.py": "SIZES = [10, 20, 30]\n",
		"tests/conftest.py": "import pytest\ndef pytest_pycollect_makeitem(collector, name, obj):\n" +
			"    if name.startswith('it_'):\n        return pytest.Function.from_parent(collector, name=name[3:], callobj=obj)\n",
		// Only a plugin makes a test of the first, and only collecting the second looks at a size.
		"tests/test_shop.py": "import pytest, shop\ndef it_starts_at_ten():\n    assert shop.SIZES[0] == 10\n" +
			"@pytest.mark.parametrize('size', shop.SIZES[1:2], ids=lambda size: {20: 'medium'}[size])\ndef test_size(size):\n    assert size\n",
	})
	if err != nil {
		t.Fatal(err)
	}
	detected := map[string]bool{}
	for _, m := range result.Mutants {
		detected[m.Replacement] = m.Fate.Detected()
	}
	if diff := cmp.Diff(map[string]bool{"11": true, "21": true, "31": false}, detected); diff != "" {
		t.Error(diff)
	}
}
