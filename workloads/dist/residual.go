package dist

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"idlewild/workloads/random"
)

// Residual draws what is left of the period under way at a random moment, when periods drawn from d
// follow each other. That moment is likelier to fall into a long one. The mean of d must be finite.
func (d Of[T]) Residual(stream *random.Stream) T {
	return clamp[T](d.lengthBiased(stream) * stream.Float64())
}

// lengthBiased draws each value in proportion to its size as well as its probability.
func (d Of[T]) lengthBiased(stream *random.Stream) float64 {
	scale, spread := float64(d.scale), float64(d.spread)
	switch d.family {
	case uniform:
		return math.Sqrt(scale*scale + stream.Float64()*(spread*spread-scale*scale))
	case exponential:
		return scale * distuv.Gamma{Alpha: 2, Beta: 1, Src: stream}.Rand()
	case weibull:
		return scale * math.Pow(distuv.Gamma{Alpha: 1 + 1/d.shape, Beta: 1, Src: stream}.Rand(), 1/d.shape)
	case pareto:
		return scale * math.Pow(stream.Float64(), -1/(d.shape-1))
	case lognormal:
		return scale * distuv.LogNormal{Mu: d.shape * d.shape, Sigma: d.shape}.Quantile(stream.Float64())
	case normal:
		// No draw lies nine deviations above the mean.
		most := float64(clamp[T](scale + 9*spread))
		for {
			if x := float64(d.Draw(stream)); stream.Chance(x / most) {
				return x
			}
		}
	default:
		return scale
	}
}
