package lookup

import (
	"slices"
	"time"

	"idlewild/actors"
	"idlewild/actors/overlay"
	"idlewild/actors/overlay/store"
	"idlewild/experiments/kind"
	"idlewild/workloads/random"
)

// keys follows every copy of the stored keys.
type keys struct {
	members *members
	// founding has the keys that each founder starts with.
	founding map[actors.Addr][]overlay.ID
	all      []*storedKey
	byID     map[overlay.ID]*storedKey
	// held has the keys that each live peer holds or has held.
	held map[actors.Addr][]*storedKey
}

type storedKey struct {
	id      overlay.ID
	holders []actors.Addr
	// bereftAt is when a holder last went, and droppedAt when one last gave its copy up.
	bereftAt, droppedAt time.Duration
}

func newKeys(count int, seed random.Seed, members *members) *keys {
	k := &keys{
		members: members, founding: map[actors.Addr][]overlay.ID{},
		byID: map[overlay.ID]*storedKey{}, held: map[actors.Addr][]*storedKey{},
	}
	if members.census.Len() == 0 {
		return k
	}
	base := uint64(seed.Split("keys"))
	for i := range uint64(count) {
		key := &storedKey{id: overlay.ID(random.Mix(base + i))}
		owner := members.census.Owner(key.id).Addr
		k.all, k.byID[key.id], k.founding[owner] = append(k.all, key), key, append(k.founding[owner], key.id)
	}
	members.onDeparture = k.departed
	return k
}

func (k *keys) rules() actors.Rule {
	return actors.OnRecord(func(at time.Duration, from actors.Addr, r store.Kept) {
		k.members.advance(at)
		key := k.byID[r.Key]
		if !r.Held {
			key.release(from)
			key.droppedAt = at
		} else if k.members.live(from) {
			key.holders, k.held[from] = append(key.holders, from), append(k.held[from], key)
		}
	})
}

func (k *keys) departed(at time.Duration, addr actors.Addr) {
	for _, key := range k.held[addr] {
		if key.release(addr) {
			key.bereftAt = at
		}
	}
	delete(k.held, addr)
}

func (key *storedKey) release(holder actors.Addr) bool {
	i := slices.Index(key.holders, holder)
	if i >= 0 {
		key.holders = slices.Delete(key.holders, i, i+1)
	}
	return i >= 0
}

func (k *keys) judge(outcome *kind.Outcome) {
	if len(k.all) == 0 {
		return
	}
	var lost, misplaced float64
	for _, key := range k.all {
		if len(key.holders) == 0 {
			lost++
		} else if !slices.Contains(key.holders, k.members.census.Owner(key.id).Addr) {
			misplaced++
		}
	}
	outcome.Metrics["keys"], outcome.Metrics["keys_lost"], outcome.Metrics["keys_misplaced"] = float64(len(k.all)), lost, misplaced
}
