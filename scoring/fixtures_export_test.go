package scoring

// FrontEnds lets the fixtures' tests see the suite model that a scorecard is made from.
var FrontEnds = languages
