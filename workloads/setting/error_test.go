package setting_test

import (
	"errors"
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
