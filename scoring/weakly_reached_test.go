package scoring_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring"
)

func TestCodeThatIsReachedButEarnsLessIsNamedLeastFirst(t *testing.T) {
	card := score(t, files{
		"shop.py": "def total(n):\n    return tax(n) + n\ndef tax(n):\n    return n // 10\ndef label(n):\n    return str(n)\ndef refund(n):\n    return -n\n",
		"test_shop.py": "from shop import total, label\n" +
			"def test_total_has_the_tax():\n    assert total(100) == 110\n" +
			"def test_label_is_text():\n    assert isinstance(label(100), str)\n",
	}, nil)
	want := []scoring.Symbol{{Path: "shop.py", Line: 5, Name: "label"}, {Path: "shop.py", Line: 3, Name: "tax"}}
	if diff := cmp.Diff(want, card.WeaklyReached); diff != "" {
		t.Error(diff)
	}
}
