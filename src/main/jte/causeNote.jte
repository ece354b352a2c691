@import dev.warren.store.CauseNotes.Note
@param Note note
@if(note != null)<p><strong>Note:</strong> ${note.text()} <small>${note.user()}, @template.time(at = note.at())</small></p>@endif
