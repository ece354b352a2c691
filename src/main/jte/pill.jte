@param Enum<?> state
!{String word = Formats.word(state);}
!{String tone = switch (word) {
    case "running", "processed" -> "good";
    case "paused", "retrying", "warning" -> "warn";
    case "waiting", "dead", "critical" -> "bad";
    case "scheduled", "replayed", "info" -> "info";
    default -> "quiet";
};}
<span class="pill ${tone}">${word}</span>
