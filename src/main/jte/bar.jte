@param JobProgress progress
<svg class="progress" aria-hidden="true">
  @for(var segment : progress.segments())
    <rect class="${segment.tone()}" x="${segment.from()}" width="${segment.width()}" height="100%"/>
  @endfor
</svg>
