<?xml version="1.0" encoding="UTF-8"?>
<!-- Stands in for a file that server.xml has not been asked to include. -->
<server/>
