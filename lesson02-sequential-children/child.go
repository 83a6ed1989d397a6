package children

// The function that runs one account's child, and decides what its ending means,
// grows with steps 3, 4, 7, 9, 13 and 14. This file is a good place for it.
