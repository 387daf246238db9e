package setting_test

import (
	"errors"
	"math"
	"testing"

	"idlewild/workloads/setting"
)

func TestUnderPrefixesTheKey(t *testing.T) {
	for want, inner := range map[string]error{
		"churn.share: 2 is too much; lower it": setting.Errorf("share", "lower it", "%d is too much", 2),
		"churn: it is empty; fill it":          setting.Errorf("", "fill it", "it is empty"),
		"churn: broken":                        errors.New("broken"),
	} {
		if got := setting.Under("churn", inner).Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if err := setting.Under("churn", nil); err != nil {
		t.Errorf("no fault became %v", err)
	}
}

func TestRangesIncludeTheirEndsAndAreWrittenPlainly(t *testing.T) {
	if err := errors.Join(setting.Within("n", 1, 1, 5), setting.Within("n", 5, 1, 5), setting.Positive("x", 0.1, "1")); err != nil {
		t.Error(err)
	}
	for want, err := range map[string]error{
		"n: 0 is out of range; give a number from 1 to 1000000": setting.Within("n", 0, 1, 1_000_000),
		"x: NaN is out of range; give a number from 0 to 0.49":  setting.Within("x", math.NaN(), 0, 0.49),
		"t: must be positive; give a value such as 1s":          setting.Positive("t", 0, "1s"),
	} {
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
