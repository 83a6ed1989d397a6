package children

// You may leave this file empty. If workflow.go grows too long, move the function that runs one
// account's child here. You add to that function in steps 3, 4, 7, 9, 13 and 14.
