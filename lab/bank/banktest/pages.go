package banktest

import (
	"fmt"
	"slices"
)

func checkPages(c checker) {
	order := c.order()
	for _, limit := range []int{1, 7, accountCount} {
		c.wantList(c.list(limit, nil), order, fmt.Sprintf("in pages of %d", limit))
	}
}

func checkPagesWhileChanging(c checker) {
	const limit = 7
	order := c.order()
	closed := map[string]bool{}
	closeOnce := func(id string) {
		if !closed[id] {
			closed[id] = true
			c.Close(id)
		}
	}

	want, pages := slices.Clone(order), 0
	got := c.list(limit, func(page []string) {
		for _, id := range page {
			if !closed[id] {
				c.pay(creditFor(id))
			}
		}
		// The cursor must work whether its own account was only paid, or closed too.
		cursor := page[len(page)-1]
		if pages++; pages%2 == 0 {
			closeOnce(cursor)
		}
		if ahead := slices.Index(want, cursor) + 2; ahead < len(want) {
			closeOnce(want[ahead])
			want = slices.Delete(want, ahead, ahead+1)
		}
	})
	c.wantList(got, want, "while accounts were paid and closed")
}

// order returns all the accounts, in the order that the bank has chosen.
func (c checker) order() []string {
	c.t.Helper()
	order := c.list(2*accountCount, nil)
	c.wantList(slices.Sorted(slices.Values(order)), slices.Sorted(slices.Values(c.Accounts)), "in a new bank")
	return order
}

// list reads pages as a batch does: a short page is allowed, and an empty one is the end.
func (c checker) list(limit int, afterPage func(ids []string)) (all []string) {
	c.t.Helper()
	for cursor := ""; ; cursor = all[len(all)-1] {
		page, err := c.Bank.ListAccounts(c.ctx, cursor, limit)
		switch {
		case err != nil:
			c.failf("ListAccounts(%q, %d) failed: %v", cursor, limit, err)
		case len(page) > limit:
			c.failf("ListAccounts(%q, %d) returned %d accounts", cursor, limit, len(page))
		case len(page) == 0:
			return all
		}
		for _, account := range page {
			if slices.Contains(all, account.ID) {
				c.failf("ListAccounts(%q, %d) listed account %q a second time", cursor, limit, account.ID)
			}
			all = append(all, account.ID)
		}
		if afterPage != nil {
			afterPage(all[len(all)-len(page):])
		}
	}
}

func (c checker) wantList(got, want []string, when string) {
	c.t.Helper()
	for _, id := range want {
		if !slices.Contains(got, id) {
			c.failf("%s, account %q was skipped", when, id)
		}
	}
	for _, id := range got {
		if !slices.Contains(want, id) {
			c.failf("%s, %q was listed, and it is not an open account", when, id)
		}
	}
	for i, id := range got {
		if id != want[i] {
			c.failf("%s, the order changed: account %q came before %q, and earlier it came after", when, id, want[i])
		}
	}
}
