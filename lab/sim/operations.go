package sim

import (
	"context"
	"fmt"
	"slices"

	"temporallab/lab/bank"
)

var productNames = []string{"savings", "deposit", "pension", "brokerage"}

// LoadProfile implements bank.Operations.
func (b *Bank) LoadProfile(ctx context.Context, period, accountID string) (bank.Profile, error) {
	t, err := b.serve(ctx, "LoadProfile", period, accountID)
	b.mu.Lock()
	defer b.mu.Unlock()
	return bank.Profile{HasLinkedProducts: len(t.products) > 0, NeedsApproval: b.scriptOf(Number(accountID)).needsApproval}, err
}

// Balance implements bank.Operations.
func (b *Bank) Balance(ctx context.Context, period, accountID string) (bank.Cents, error) {
	t, err := b.serve(ctx, "Balance", period, accountID)
	return t.balance, err
}

// Rate implements bank.Operations.
func (b *Bank) Rate(ctx context.Context, period, accountID string) (bank.BasisPoints, error) {
	t, err := b.serve(ctx, "Rate", period, accountID)
	return t.rate, err
}

// SendStatement implements bank.Operations.
func (b *Bank) SendStatement(ctx context.Context, period, accountID string) error {
	_, err := b.serve(ctx, "SendStatement", period, accountID)
	return err
}

// LinkedProducts implements bank.Operations.
func (b *Bank) LinkedProducts(ctx context.Context, period, accountID string) ([]string, error) {
	t, err := b.serve(ctx, "LinkedProducts", period, accountID)
	return slices.Clone(productNames[:len(t.products)]), err
}

// ProductBalance implements bank.Operations.
func (b *Bank) ProductBalance(ctx context.Context, period, accountID, product string) (bank.Cents, error) {
	t, err := b.serve(ctx, "ProductBalance", period, accountID)
	if err != nil {
		return 0, err
	}
	i := slices.Index(productNames[:len(t.products)], product)
	if i < 0 {
		return 0, fmt.Errorf("%s has no product %q: %w", accountID, product, bank.ErrRejected)
	}
	return t.products[i], nil
}

// BonusRate implements bank.Operations.
func (b *Bank) BonusRate(ctx context.Context, period, accountID string, linkedBalance bank.Cents) (bank.BasisPoints, error) {
	_, err := b.serve(ctx, "BonusRate", period, accountID)
	return bonusRate(linkedBalance), err
}

// UpdateLinkedProducts implements bank.Operations.
func (b *Bank) UpdateLinkedProducts(ctx context.Context, period, accountID string) error {
	_, err := b.serve(ctx, "UpdateLinkedProducts", period, accountID)
	return err
}
