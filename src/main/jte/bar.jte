@param Progress progress
<svg class="progress" aria-hidden="true">
  @for(var stretch : progress.stretches())
    <rect class="${stretch.tone()}" x="${stretch.from()}" width="${stretch.width()}" height="100%"/>
  @endfor
</svg>
