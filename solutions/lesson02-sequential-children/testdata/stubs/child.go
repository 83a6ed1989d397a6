package children

// This file is a good place for the function that runs one account's child and handles the
// child's result or error. You add to that function in steps 3, 4, 7, 9, 13 and 14.
