package children

// The function that runs one account's child, and decides what its ending means,
// grows with steps 3, 4, 6, 8, 11 and 12. This file is a good place for it.
