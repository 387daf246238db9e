package report

import "fmt"

// Remarks gathers what many runs or cells say, so that each text is shown once.
type Remarks struct {
	texts []string
	// sources names who said each text.
	sources map[string][]string
}

// Add takes what one source says. The source may be empty.
func (r *Remarks) Add(source string, texts ...string) {
	if r.sources == nil {
		r.sources = map[string][]string{}
	}
	for _, text := range texts {
		if r.sources[text] == nil {
			r.texts = append(r.texts, text)
		}
		r.sources[text] = append(r.sources[text], source)
	}
}

// Lines returns the first texts, each with who said it, and a count of the others.
func (r *Remarks) Lines(most int) []string {
	var lines []string
	for _, text := range r.texts[:min(most, len(r.texts))] {
		switch sources := r.sources[text]; {
		case len(sources) > 1:
			text += fmt.Sprintf(" (%s, and %d more)", sources[0], len(sources)-1)
		case sources[0] != "":
			text += " (" + sources[0] + ")"
		}
		lines = append(lines, text)
	}
	if rest := len(r.texts) - most; rest > 0 {
		lines = append(lines, fmt.Sprintf("%d more are in sweep.json", rest))
	}
	return lines
}
