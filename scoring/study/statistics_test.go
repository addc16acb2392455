package study_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/assay/assay/scoring/study"
)

var approximately = cmpopts.EquateApprox(1e-9, 1e-12)

// The figures are those of pearsonr, its confidence_interval, and linregress in SciPy 1.17.1.
func TestCorrelationAgreesWithSciPy(t *testing.T) {
	for name, c := range map[string]struct {
		x, y                              []float64
		r, p, low, high, slope, intercept float64
	}{
		"eight points": {
			[]float64{.9, .8, .85, .6, .7, .95, .5, .75}, []float64{72, 55, 80, 61, 40, 66, 48, 70},
			0.6030875234730828, 0.1134825061607823, -0.17666395607430957, 0.9177398668762887, 52.5626204238921, 21.749518304431597,
		},
		"falling":      {[]float64{1, 2, 3, 4}, []float64{9, 7, 8, 1}, -0.8261843893231646, 0.17381561067683537, -0.9962299108080019, 0.6549791848668197, -2.3, 12},
		"three points": {[]float64{1, 2, 3}, []float64{2, 1, 4}, 0.654653670707977, 0.5456289483429901, -1, 1, 1, 0.3333333333333335},
		"close together": {
			[]float64{.70001, .70002, .70004, .70003, .70009}, []float64{10, 30, 20, 50, 45},
			0.5564589284289433, 0.3299795210973653, -0.6400241946122006, 0.9649754520440474, 298969.07216517336, -209258.7113403636,
		},
	} {
		want := study.Correlation{N: len(c.x), R: &c.r, P: &c.p, Low: &c.low, High: &c.high, Slope: &c.slope, Intercept: &c.intercept}
		if diff := cmp.Diff(want, study.Correlate(c.x, c.y), approximately); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// correlated returns n points whose r is as asked: a sine and a cosine over a whole turn have none.
func correlated(n int, r float64) (x, y []float64) {
	for i := range n {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
		x, y = append(x, sin), append(y, r*sin+math.Sqrt(1-r*r)*cos)
	}
	return x, y
}

func TestCorrelationInWords(t *testing.T) {
	say := func(x, y []float64) string { return study.Correlate(x, y).String() }
	tenth := 0.1
	for _, c := range []struct{ got, want string }{
		{say(correlated(60, 0.21)), "r = 0.21, 95% interval [-0.05, 0.44], p = 0.11, n = 60"},
		{say(correlated(60, -0.001)), "r = 0.00, 95% interval [-0.25, 0.25], p = 0.99, n = 60"},
		{say([]float64{1, 2, 3, 4}, []float64{8, 6, 4, 2}), "r = -1.00, 95% interval [-1.00, -1.00], p < 0.001, n = 4"},
		{say([]float64{1, 2, 3}, []float64{2, 4, 6}), "r = 1.00, 95% interval [-1.00, 1.00], p < 0.001, n = 3"},
		{say(correlated(60, 0.3)), "r = 0.30, 95% interval [0.05, 0.51], p = 0.020, n = 60"},
		{say(nil, nil), "too few points (n = 0)"},
		{say([]float64{1, 2}, []float64{3, 5}), "too few points (n = 2)"},
		{say([]float64{1, 2, 3}, []float64{5, 5, 5}), "no variance (n = 3)"},
		{say([]float64{tenth, (tenth + tenth + tenth) / 3, tenth}, []float64{1, 2, 3}), "no variance (n = 3)"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
