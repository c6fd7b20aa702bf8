<graphs version="1"><graph id="0" pattern="4" crossnic="0" nchannels="1" speedintra="20" speedinter="20" typeintra="NVL" typeinter="PIX">
<channel><net dev="0"/><gpu dev="0x1"/><gpu dev="0"/><net dev="0"/></channel></graph></graphs>
