package shop

import (
	"context"
	"time"
)

// InvoiceEmailSignal carries the address that an invoice is for, as a string.
const InvoiceEmailSignal = "invoice-email"

// Invoice is the input and the result of the invoice workflow.
type Invoice struct {
	OrderID string
	Pages   int
	Email   string

	Pictures int `json:",omitempty"` // on each page, up to 10; each takes a second to render
}

// RenderPage stands for slow work: a long invoice takes many seconds.
func RenderPage(ctx context.Context, invoice Invoice, _ int) error {
	select {
	case <-time.After(10*time.Millisecond + time.Duration(invoice.Pictures)*time.Second):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
