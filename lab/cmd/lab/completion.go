package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
)

// completeLessonThen completes a lesson as the first argument, and what rest
// lists for that lesson as the second. rest may be nil.
func completeLessonThen(rest func(course.Lesson) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		lessons, _ := course.Lessons() // outside the workspace there are none
		return lessonCompletions(lessons, args, typed, rest), cobra.ShellCompDirectiveNoFileComp
	}
}

func lessonCompletions(lessons []course.Lesson, args []string, typed string, rest func(course.Lesson) []string) []cobra.Completion {
	var choices []cobra.Completion
	switch {
	case len(args) == 0:
		for _, lesson := range lessons {
			if strings.HasPrefix(typed, "l") {
				choices = append(choices, lesson.Name)
			} else {
				choices = append(choices, cobra.CompletionWithDesc(strconv.Itoa(lesson.Number), lesson.Name))
			}
		}
	case len(args) == 1 && rest != nil:
		if lesson, err := course.Find(lessons, args[0]); err == nil {
			choices = rest(lesson)
		}
	}
	return choices
}
